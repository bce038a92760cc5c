#include "format/expression.h"

#include "base/text.h"
#include "format/expression_tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* These bound the recursion of the parser and of the evaluation. */
enum { DEPTH_LIMIT = 100, NODE_LIMIT = 2000 };

struct expression_parser {
    struct expression *tree;
    const char *const *names;
    size_t at;
    int depth;
};

enum { ORDER_PRECEDENCE = 7 }; /* of <, <=, > and >= below */

/* A spelling comes before those that are its prefix. */
static const struct binary_operator {
    const char *spelling;
    int precedence;
    enum operation operation;
} binary_operators[] = {
    {"||", 1, OPERATION_OR},       {"&&", 2, OPERATION_AND},        {"|", 3, OPERATION_BIT_OR},
    {"^", 4, OPERATION_BIT_XOR},   {"&", 5, OPERATION_BIT_AND},     {"==", 6, OPERATION_EQUAL},
    {"!=", 6, OPERATION_UNEQUAL},  {"<<", 8, OPERATION_SHIFT_LEFT}, {">>", 8, OPERATION_SHIFT_RIGHT},
    {"<=", 7, OPERATION_AT_MOST},  {">=", 7, OPERATION_AT_LEAST},   {"<", 7, OPERATION_LESS},
    {">", 7, OPERATION_GREATER},   {"+", 9, OPERATION_ADD},         {"-", 9, OPERATION_SUBTRACT},
    {"*", 10, OPERATION_MULTIPLY}, {"/", 10, OPERATION_DIVIDE},     {"%", 10, OPERATION_REMAINDER},
};

/* Each is a binary operation with a constant on its left. */
static const struct unary_operator {
    char spelling;
    int left;
    enum operation operation;
} unary_operators[] = {
    {'-', 0, OPERATION_SUBTRACT}, {'+', 0, OPERATION_ADD}, {'!', 0, OPERATION_EQUAL}, {'~', -1, OPERATION_BIT_XOR}};

size_t expression_name_length(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

static const char *peek(struct expression_parser *parser)
{
    while (isspace((unsigned char)parser->tree->text[parser->at]))
        parser->at++;
    return parser->tree->text + parser->at;
}

static size_t add_node(struct expression_parser *parser, struct expression_node node)
{
    *VECTOR_PUSH(&parser->tree->nodes) = node;
    return parser->tree->nodes.count - 1;
}

static bool expect(struct expression_parser *parser, char wanted, struct error *err)
{
    if (*peek(parser) != wanted)
        return fail_at(parser->tree, parser->at, err, "expected %c", wanted);
    parser->at++;
    return true;
}

static bool parse_name(struct expression_parser *parser, size_t *out, struct error *err)
{
    size_t length = expression_name_length(peek(parser));
    AUTO_FREE char *name = xstrndup(peek(parser), length);
    AUTO_STRBUF known = {0};
    for (size_t i = 0; parser->names && parser->names[i]; i++) {
        if (text_equal(name, parser->names[i])) {
            *out = add_node(parser, (struct expression_node){OPERATION_NAME, parser->at, .operands = {i}});
            parser->at += length;
            return true;
        }
        strbuf_add_item(&known, ", ", parser->names[i]);
    }
    return fail_at(parser->tree, parser->at, err, "unknown name %.100s; %s%.1000s", name,
                   known.length ? "the names are " : "only numbers can stand here", strbuf_text(&known));
}

static bool parse_number(struct expression_parser *parser, size_t *out, struct error *err)
{
    const char *start = peek(parser);
    bool hexadecimal = start[0] == '0' && tolower((unsigned char)start[1]) == 'x';
    size_t length = 1;
    while (isalnum((unsigned char)start[length]) || start[length] == '.' ||
           (!hexadecimal && (start[length] == '+' || start[length] == '-') &&
            tolower((unsigned char)start[length - 1]) == 'e'))
        length++;
    AUTO_FREE char *word = xstrndup(start, length);
    struct expression_value value = expression_value_of(word);
    if (value.kind == EXPRESSION_TEXT)
        return fail_at(parser->tree, parser->at, err, "%.100s is not a number", word);
    if (value.kind == EXPRESSION_WHOLE && word[0] == '0' && isdigit((unsigned char)word[1]))
        return fail_at(parser->tree, parser->at, err, "C would read %.100s as octal; leave out the leading 0", word);
    *out = add_node(parser, (struct expression_node){OPERATION_CONSTANT, parser->at, .constant = value});
    parser->at += length;
    return true;
}

static bool parse_quoted(struct expression_parser *parser, size_t *out, struct error *err)
{
    char *start = parser->tree->pieces + parser->at;
    char *end = strchr(start + 1, *start);
    if (!end)
        return fail_at(parser->tree, parser->at, err, "this quote is never closed");
    *end = '\0';
    *out = add_node(
        parser, (struct expression_node){OPERATION_CONSTANT, parser->at, .constant = expression_value_of(start + 1)});
    parser->at += (size_t)(end - start) + 1;
    return true;
}

static bool parse_choice(struct expression_parser *parser, size_t *out, struct error *err);
static bool parse_operand(struct expression_parser *parser, size_t *out, struct error *err);

static bool parse_deeper(struct expression_parser *parser,
                         bool (*parse)(struct expression_parser *, size_t *, struct error *), size_t *out,
                         struct error *err)
{
    if (++parser->depth > DEPTH_LIMIT)
        return fail_at(parser->tree, parser->at, err, "nested more than %d deep", DEPTH_LIMIT);
    bool parsed = parse(parser, out, err);
    parser->depth--;
    return parsed;
}

static bool parse_unary(struct expression_parser *parser, const struct unary_operator *unary, size_t *out,
                        struct error *err)
{
    struct expression_node node = {.operation = unary->operation, .offset = parser->at++};
    node.operands[0] = add_node(
        parser, (struct expression_node){OPERATION_CONSTANT, node.offset, .constant = expression_whole(unary->left)});
    if (!parse_deeper(parser, parse_operand, &node.operands[1], err))
        return false;
    *out = add_node(parser, node);
    return true;
}

static bool parse_operand(struct expression_parser *parser, size_t *out, struct error *err)
{
    char first = *peek(parser);
    if (parser->tree->nodes.count > NODE_LIMIT)
        return fail_at(parser->tree, parser->at, err, "more than %d terms", NODE_LIMIT);
    for (size_t i = 0; i < ARRAY_SIZE(unary_operators); i++)
        if (first == unary_operators[i].spelling)
            return parse_unary(parser, &unary_operators[i], out, err);
    if (first == '(')
        return expect(parser, '(', err) && parse_deeper(parser, parse_choice, out, err) && expect(parser, ')', err);
    if (first == '"' || first == '\'')
        return parse_quoted(parser, out, err);
    if (isdigit((unsigned char)first) || first == '.')
        return parse_number(parser, out, err);
    if (expression_name_length(peek(parser)))
        return parse_name(parser, out, err);
    return fail_at(parser->tree, parser->at, err, "expected a number, a name or (%s",
                   first == '@' ? "; names stand bare here, with no @" : "");
}

static const struct binary_operator *next_operator(struct expression_parser *parser)
{
    for (size_t i = 0; i < ARRAY_SIZE(binary_operators); i++)
        if (text_starts_with(peek(parser), binary_operators[i].spelling))
            return &binary_operators[i];
    return NULL;
}

/* C gives these a meaning, but hardly the one that was meant. */
static bool refuse_false_friend(struct expression_parser *parser, const struct binary_operator *before,
                                const struct binary_operator *binary, struct error *err)
{
    if (before && before->precedence == ORDER_PRECEDENCE && binary->precedence == ORDER_PRECEDENCE)
        return fail_at(parser->tree, parser->at, err, "comparisons do not chain; write A < B && B < C");
    if (binary->operation == OPERATION_BIT_XOR && strtol(peek(parser) + 1, NULL, 10) > 1)
        return fail_at(parser->tree, parser->at, err,
                       "^ is not a power; write M * M or 1 << 20, or give an exclusive or its number as 0x...");
    return true;
}

static bool parse_binary(struct expression_parser *parser, int above, size_t *out, struct error *err)
{
    if (!parse_operand(parser, out, err))
        return false;
    for (const struct binary_operator *before = NULL, *binary;
         (binary = next_operator(parser)) && binary->precedence > above; before = binary) {
        if (!refuse_false_friend(parser, before, binary, err))
            return false;
        struct expression_node node = {binary->operation, parser->at, .operands = {*out}};
        parser->at += strlen(binary->spelling);
        if (!parse_binary(parser, binary->precedence, &node.operands[1], err))
            return false;
        *out = add_node(parser, node);
    }
    return true;
}

static bool parse_choice(struct expression_parser *parser, size_t *out, struct error *err)
{
    if (!parse_binary(parser, 0, out, err))
        return false;
    if (*peek(parser) != '?')
        return true;
    struct expression_node node = {OPERATION_CHOOSE, parser->at++, .operands = {*out}};
    if (!parse_deeper(parser, parse_choice, &node.operands[1], err) || !expect(parser, ':', err) ||
        !parse_deeper(parser, parse_choice, &node.operands[2], err))
        return false;
    *out = add_node(parser, node);
    return true;
}

bool expression_parse(const char *text, const char *const *names, struct expression **out, struct error *err)
{
    AUTO_EXPRESSION tree = xcalloc(1, sizeof(*tree));
    tree->text = xstrdup(text);
    tree->pieces = xstrdup(text);
    struct expression_parser parser = {.tree = tree, .names = names};
    if (!parse_choice(&parser, &tree->root, err))
        return false;
    char rest = *peek(&parser);
    if (rest)
        return fail_at(tree, parser.at, err, "expected an operator or the end%s",
                       rest == '=' ? "; to compare, write ==" : "");
    *out = STEAL(&tree);
    return true;
}

void expression_auto_free(struct expression **expression)
{
    if (!*expression)
        return;
    free((*expression)->text);
    free((*expression)->pieces);
    free((*expression)->nodes.items);
    free(STEAL(expression));
}

bool expression_uses(const struct expression *expression, size_t name)
{
    VECTOR_EACH (node, &expression->nodes)
        if (node->operation == OPERATION_NAME && node->operands[0] == name)
            return true;
    return false;
}

bool expression_constant(const char *text, double *out, struct error *err)
{
    AUTO_EXPRESSION expression = NULL;
    return expression_parse(text, NULL, &expression, err) && expression_evaluate(expression, NULL, out, err);
}
