// @ts-check
// Follows compiler/src/syntax/grammar.lalrpop, but lets some mistakes pass: the language server reports those.
// After editing this, run `node generate.js`.

const RESERVED = `and as break case const continue default defer else enum false for function global if in none or
  return spawn struct switch this true var while yield`.split(/\s+/);

const MODES = ['persistent', 'once', 'restart', 'push', 'interrupt', 'child'];

// Tree-sitter reads a keyword as a name wherever it cannot be a keyword. These can be either in one place.
const AMBIGUOUS = `scope handle event state param shared script module test race sync choose jump mock
  skippable`.split(/\s+/);

/** @type {[string, ...string[]][]} From the loosest to the tightest. */
const BINARY = [['||'], ['&&'], ['==', '!=', '<', '<=', '>', '>='], ['??'], ['+', '-'], ['*', '/', '%']];

/** @param {RuleOrLiteral} rule */
const oneOrMore = (rule) => seq(rule, repeat(seq(',', rule)), optional(','));

/**
 * @param {string} open
 * @param {RuleOrLiteral} rule
 * @param {string} close
 */
const list = (open, rule, close) => seq(open, optional(oneOrMore(rule)), close);

/** @param {RuleOrLiteral} rule */
const each = (rule) => repeat(seq(rule, optional(';')));

/**
 * A `return` is last, which is how it knows whether a value follows.
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} rule
 */
const body = ($, rule) => seq(each(rule), optional(seq(optional($.label), $.return_statement, optional(';'))));

/** @param {GrammarSymbols<string>} $ */
const initialised = ($) =>
  seq(field('name', $.identifier), optional(seq(':', field('type', $._type))), '=', field('value', $._expression));

/**
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} name
 */
const signature = ($, name) => seq(field('name', name), $.parameters, optional(seq('->', field('result', $._type))));

/**
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} object
 */
const member = ($, object) => seq(field('object', object), choice('.', '?.'), field('name', $.identifier));

/**
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} object
 */
const index = ($, object) => seq(field('object', object), '[', $._expression, ']');

/**
 * @param {GrammarSymbols<string>} $
 * @param {string} quote
 */
function quoted($, quote) {
  // The precedence keeps `//` in a string from beginning a comment.
  const text = token.immediate(prec(1, new RegExp(`[^${quote}\\\\{}\\r\\n]+`)));
  return seq(quote, repeat(choice(alias(text, $.text), $.escape, $.insertion)), token.immediate(quote));
}

export default grammar({
  name: 'waitscript',
  word: ($) => $.identifier,
  reserved: { global: () => RESERVED },
  // The compiler, too, takes out `@was(…)` before it parses.
  extras: ($) => [/\p{White_Space}/u, $.comment, $.doc_comment, $.renaming],
  conflicts: ($) => [[$.break_statement], [$.continue_statement], [$.skippable_statement, $._word]],

  rules: {
    source_file: ($) => body($, $._item),

    _item: ($) =>
      choice(
        $.header,
        $.function_definition,
        $.constant_definition,
        $.variable_definition,
        $.struct_definition,
        $.enum_definition,
        $.event_definition,
        $.handle_definition,
        $.scope_definition,
        $.script_definition,
        $.test_definition,
        $._labelled,
      ),

    header: ($) => seq(choice('in', 'module'), field('name', $.identifier)),
    function_definition: ($) => seq(optional('shared'), 'function', signature($, $.identifier), $.block),
    constant_definition: ($) => seq(optional('shared'), 'const', initialised($)),
    variable_definition: ($) => seq(choice('state', 'param', 'global'), initialised($)),
    struct_definition: ($) => seq(optional('shared'), 'struct', field('name', $.identifier), $.fields),
    enum_definition: ($) => seq(optional('shared'), 'enum', field('name', $.identifier), $.variants),
    event_definition: ($) => seq('event', field('name', $.identifier), optional($.parameters)),
    handle_definition: ($) => seq('handle', field('name', $.identifier)),
    scope_definition: ($) =>
      seq('scope', field('name', $.identifier), optional(seq(':', field('parent', $.identifier))), $.members),
    script_definition: ($) =>
      seq('script', field('name', $.identifier), optional(seq('in', field('scope', $.identifier))), $.items),
    test_definition: ($) => seq('test', field('name', $.string), $.block),

    items: ($) => seq('{', body($, $._item), '}'),
    fields: ($) => list('{', $.field, '}'),
    parameters: ($) => list('(', alias($.field, $.parameter), ')'),
    field: ($) =>
      seq(field('name', $.identifier), ':', field('type', $._type), optional(seq('=', field('value', $._expression)))),
    variants: ($) => list('{', $.variant, '}'),
    variant: ($) => seq(field('name', $.identifier), optional($.parameters)),

    members: ($) => seq('{', each(choice($.owner, $.host_function, $.handler, $.event_definition)), '}'),
    owner: ($) => seq('this', ':', field('type', $._type)),
    host_function: ($) => seq(optional('shared'), optional('wait'), 'function', signature($, $.identifier)),
    handler: ($) => seq('handler', repeat($.mode), signature($, $._name)),
    mode: () => choice(...MODES),

    _type: ($) => choice($._plain_type, $.optional_type),
    _plain_type: ($) => choice($.named_type, $.list_type, $.map_type),
    optional_type: ($) => seq($._plain_type, '?'),
    named_type: ($) => $._qualified,
    list_type: ($) => seq('[', $._type, ']'),
    map_type: ($) => seq('[', $._type, ':', $._type, ']'),
    _qualified: ($) => seq(optional(seq(field('module', $.identifier), '.')), field('name', $.identifier)),

    block: ($) => seq('{', body($, $._labelled), '}'),
    _labelled: ($) => seq(optional($.label), $._statement),
    label: ($) => seq('@', $.identifier),

    _statement: ($) =>
      choice(
        $.var_statement,
        $.assignment,
        $.identifier,
        $._chain,
        alias($._as_statement, $.as_expression),
        $.spawn_expression,
        $.if_statement,
        $.while_statement,
        $.for_statement,
        $.switch_statement,
        $.race_statement,
        $.sync_statement,
        $.defer_statement,
        $.choose_statement,
        $.once_statement,
        $.jump_statement,
        $.skippable_statement,
        $.mock_statement,
        $.yield_statement,
        $.break_statement,
        $.continue_statement,
      ),

    var_statement: ($) => seq('var', initialised($), optional(seq('else', $.block))),
    assignment: ($) =>
      seq(field('target', $._target), choice('=', '+=', '-=', '*=', '/=', '%='), field('value', $._expression)),
    _as_statement: ($) => seq($._target, 'as', field('owner', $._operand)),
    if_statement: ($) => seq('if', $.condition, $.block, optional(seq('else', choice($.block, $.if_statement)))),
    while_statement: ($) => seq('while', $.condition, $.block),
    condition: ($) => seq('(', optional(seq('var', field('name', $.identifier), '=')), $._expression, ')'),
    for_statement: ($) => seq('for', $.for_head, $.block),
    for_head: ($) => seq('(', oneOrMore($.identifier), 'in', $._sequence, optional(seq('by', $._expression)), ')'),
    _sequence: ($) => choice($._expression, $.range),
    range: ($) => seq($._expression, choice('..', '..='), $._expression),
    switch_statement: ($) => seq('switch', $.condition, $.cases),
    cases: ($) => seq('{', each($.case), '}'),
    case: ($) => seq(choice(seq('case', oneOrMore($._sequence)), 'default'), $.block),
    race_statement: ($) => seq('race', $.block, repeat(seq('or', $.block))),
    sync_statement: ($) => seq('sync', $.block, repeat(seq('and', $.block))),
    defer_statement: ($) => seq('defer', $.block),
    choose_statement: ($) => seq('choose', $._qualified, optional($.arguments), $.options),
    options: ($) => seq('{', each($.option), optional(seq('else', $.block, optional(';'))), '}'),
    option: ($) =>
      seq(optional($.label), 'option', $._operand, optional(seq('if', $.condition)), optional('once'), $.block),
    once_statement: ($) => seq('once', $.block, optional(seq('else', $.block))),
    jump_statement: ($) => seq('jump', $._chain),
    skippable_statement: ($) => seq('skippable', $.arguments, $.block),
    mock_statement: ($) => seq('mock', $._qualified, list('(', field('parameter', $.identifier), ')'), $.block),
    yield_statement: () => 'yield',
    // Where a statement follows the label, the label is that statement's.
    break_statement: ($) => choice('break', prec.dynamic(-1, seq('break', $.label))),
    continue_statement: ($) => choice('continue', prec.dynamic(-1, seq('continue', $.label))),
    return_statement: ($) => seq('return', optional($._expression)),

    // Line breaks mean nothing, so a statement cannot begin as freely as an expression: not with a bracket or a sign.
    _target: ($) => choice($._name, $.this, $.global_variable, $._chain),
    _chain: ($) =>
      choice(alias($._chain_call, $.call), alias($._chain_member, $.member), alias($._chain_index, $.index)),
    _chain_call: ($) => seq(field('function', choice($._name, alias($._chain_member, $.member))), $.arguments),
    _chain_member: ($) => member($, $._target),
    _chain_index: ($) => index($, $._target),
    _name: ($) => choice($.identifier, $._word),
    _word: ($) => choice(...[...AMBIGUOUS, ...MODES].map((word) => alias(word, $.identifier))),

    _expression: ($) => choice($._operand, $.spawn_expression, $.as_expression),
    spawn_expression: ($) => seq('spawn', repeat($.mode), $._chain, optional(seq('as', field('owner', $._operand)))),
    as_expression: ($) => seq($._operand, 'as', field('owner', $._operand)),

    _operand: ($) => choice($._primary, $.unary_expression, $.binary_expression, $.conditional_expression),
    conditional_expression: ($) => prec.right(seq($._operand, '?', $._operand, ':', $._operand)),
    binary_expression: ($) =>
      choice(
        ...BINARY.map(([mark, ...others], level) => {
          const operation = seq($._operand, others.length > 0 ? choice(mark, ...others) : mark, $._operand);
          return mark === '??' ? prec.right(level + 1, operation) : prec.left(level + 1, operation);
        }),
      ),
    unary_expression: ($) => prec(BINARY.length + 1, seq(choice('-', '!'), $._operand)),

    _primary: ($) =>
      choice(
        $.identifier,
        $.this,
        $.global_variable,
        $.call,
        $.member,
        $.index,
        $.integer,
        $.float,
        $.boolean,
        $.none,
        $.string,
        $.line,
        $.list,
        $.map,
        $.parenthesized_expression,
      ),

    this: () => 'this',
    global_variable: ($) => seq('global', '.', field('name', $.identifier)),
    call: ($) => seq(field('function', choice($.identifier, $.member)), $.arguments),
    member: ($) => member($, $._primary),
    index: ($) => index($, $._primary),
    arguments: ($) => list('(', choice($._expression, $.named_argument, $.lambda), ')'),
    named_argument: ($) => seq(field('name', $.identifier), ':', $._expression),
    lambda: ($) => seq(field('parameter', $.identifier), '=>', $._expression),
    list: ($) => list('[', $._expression, ']'),
    map: ($) => seq('[', choice(':', oneOrMore($.entry)), ']'),
    entry: ($) => seq($._expression, ':', $._expression),
    parenthesized_expression: ($) => seq('(', $._expression, ')'),

    integer: () => /0x[\da-fA-F_]+|\d[\d_]*/,
    float: () => /\d[\d_]*(\.\d[\d_]*|(\.\d[\d_]*)?[eE][+-]?[\d_]+)/,
    boolean: () => choice('true', 'false'),
    none: () => 'none',

    line: ($) => seq($.line_mark, $.string),
    line_mark: () => /\$\w*/,
    string: ($) => choice(quoted($, "'"), quoted($, '"')),
    escape: () => token.immediate(/\\([nt\\'"]|u\{[\da-fA-F]+\}|\r\n?|\n)|\{\{|\}\}/),
    insertion: ($) => seq(token.immediate('{'), $._expression, optional(seq(':', choice($.format, $.plural))), '}'),
    format: () => token.immediate(/(0\d+|,)(\.\d+)?|\.\d+/),
    plural: ($) => seq('plural', list('(', $.form, ')')),
    form: ($) => seq(field('name', choice($.identifier, $.integer)), ':', $.string),

    // With its bracket in the token, since `@was` alone is a label.
    renaming: ($) => seq(alias(/@\s*was\s*\(/, '@was('), repeat(choice($.old_name, $.old_file, ',', '.')), ')'),
    old_name: ($) => choice($.identifier, 'none'),
    old_file: () => /'([^'\\\r\n]|\\.)*'|"([^"\\\r\n]|\\.)*"/,

    identifier: () => /[_\p{XID_Start}]\p{XID_Continue}*/u,
    doc_comment: () => /\/\/\/([^/\r\n][^\r\n]*)?/,
    comment: () => token(choice(/\/\/[^\r\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
