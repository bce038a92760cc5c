import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['build/'] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'max-len': ['error', 120],
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
        },
    },
    {
        files: ['templates/report/*.js'],
        languageOptions: { globals: globals.browser },
        rules: {
            // Names and source text come from users, so nothing may parse a string as markup.
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property })),
            ],
            // The collector joins the modules into one scope, where neither of these can work.
            'no-restricted-syntax': ['error', 'ExportDefaultDeclaration', 'ImportNamespaceSpecifier'],
        },
    },
    {
        // Tests hand functions to the browser, so both sets of globals occur.
        files: ['tests/**/*.mjs'],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
];
