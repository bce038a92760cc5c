format:
  line_width: 120
lint:
  disabled_codes: [C0307]
  function_pattern: '_?[a-z][0-9a-z_]+'
  macro_pattern: '_?[a-z][0-9a-z_]+'
  private_var_pattern: '_?[a-z][0-9a-z_]*|[A-Z][0-9A-Za-z_]+'
  public_var_pattern: '[A-Za-z][0-9A-Za-z_]*'
  max_arguments: 6
