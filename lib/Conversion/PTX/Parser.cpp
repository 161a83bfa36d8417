//===- Parser.cpp - Parses inline PTX -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   statement   = "{" statement* "}" | name ":" | ".pragma" string ";"
//               | ".reg" type name ["<" count ">"] ("," ...)* ";"
//               | ["@" term] mnemonic [operand ("," operand)*] ";"
//   operand     = term ["|" term] | "{" term ("," term)* "}"
//               | "[" term ["+" expression] "]"
//   term        = ["!"] name | "_" | float | expression
//
// The first error is kept, and empties the input, which ends every loop.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/PTX/Syntax.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace mlir::spv::ptx {

/// Bounds the recursion, and the scopes that the search for a name visits.
constexpr unsigned kMaxNesting = 64;
/// The most digits that the number of a register in a range can have.
constexpr size_t kMaxRangeDigits = 10;

namespace {
struct Scope {
  struct Declaration {
    unsigned width;
    /// `name<count>` declares `name0`, `name1` and so on.
    uint64_t count = 0;
  };

  std::optional<unsigned> findWidth(StringRef name) const;

  std::optional<unsigned> parent;
  StringMap<Declaration> singles, ranges;
  /// A register gets its number at its first use, since ranges may be huge.
  StringMap<unsigned> registers, labels;
};

class Parser {
public:
  Parser(StringRef text, unsigned operandCount)
      : rest(text), operandCount(operandCount) {}

  Expected<Program> run();

private:
  void skipBlanks();
  bool consume(StringRef token);
  void expect(StringRef token);
  StringRef takeName();
  void fail(const Twine &message);
  void failExpecting(const Twine &wanted);

  void parseStatements(unsigned depth);
  void parseDirective();
  void parseInstruction();
  Operand parseOperand();
  Term parseTerm();
  Term resolve(StringRef name);
  std::optional<Term> parseFloat();
  uint64_t parseExpression(unsigned depth = 0, unsigned lowest = 0);
  uint64_t parseFactor(unsigned depth);

  StringRef rest;
  unsigned operandCount;
  std::string error;
  Program program;
  std::vector<Scope> scopes{1};
  unsigned scope = 0;
  /// The statement and the scope of each branch.
  std::vector<std::pair<size_t, unsigned>> branches;
};
} // namespace

std::optional<unsigned> Scope::findWidth(StringRef name) const {
  if (auto single = singles.find(name); single != singles.end())
    return single->second.width;
  for (size_t digits = 1; digits <= kMaxRangeDigits; ++digits) {
    uint64_t index = 0;
    if (digits >= name.size() || name.take_back(digits).getAsInteger(10, index))
      break;
    auto range = ranges.find(name.drop_back(digits));
    if (range != ranges.end() && index < range->second.count)
      return range->second.width;
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

static bool isNamePart(char c) { return isAlnum(c) || c == '_' || c == '$'; }

void Parser::fail(const Twine &message) {
  if (error.empty())
    error = message.str();
  rest = {};
}

void Parser::failExpecting(const Twine &wanted) {
  if (rest.empty())
    return fail("expected " + wanted + " at the end");
  std::string found;
  raw_string_ostream stream(found);
  printEscapedString(
      rest.take_front(24).take_until([](char c) { return c == '\n'; }).rtrim(),
      stream);
  fail("expected " + wanted + " at '" + found + "'");
}

void Parser::skipBlanks() {
  for (rest = rest.ltrim(); rest.starts_with("/"); rest = rest.ltrim()) {
    if (rest.consume_front("//")) {
      rest = rest.split('\n').second;
    } else if (!rest.consume_front("/*")) {
      return;
    } else if (rest.contains("*/")) {
      rest = rest.split("*/").second;
    } else {
      fail("a comment lacks its '*/'");
    }
  }
}

bool Parser::consume(StringRef token) {
  skipBlanks();
  return rest.consume_front(token);
}

void Parser::expect(StringRef token) {
  if (!consume(token))
    failExpecting("'" + token + "'");
}

/// Gives an empty string if no name follows.
StringRef Parser::takeName() {
  skipBlanks();
  if (rest.empty() || isDigit(rest[0]))
    return {};
  StringRef name =
      rest.take_front(rest.find_if_not(isNamePart, rest[0] == '%'));
  rest = rest.drop_front(name.size());
  return name;
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

uint64_t Parser::parseFactor(unsigned depth) {
  if (depth > kMaxNesting) {
    fail("an expression is nested over " + Twine(kMaxNesting) + " deep");
    return 0;
  }
  if (consume("-"))
    return -parseFactor(depth + 1);
  if (consume("~"))
    return ~parseFactor(depth + 1);
  if (consume("+"))
    return parseFactor(depth + 1);
  if (consume("(")) {
    uint64_t value = parseExpression(depth + 1);
    expect(")");
    return value;
  }
  StringRef word = rest.take_while(isNamePart);
  uint64_t value = 32;
  if (word != "WARP_SZ" &&
      word.drop_back(word.ends_with("U")).getAsInteger(0, value))
    failExpecting("a register or a constant");
  rest = rest.substr(word.size());
  return value;
}

/// Takes the operators whose precedence is at least `lowest`.
uint64_t Parser::parseExpression(unsigned depth, unsigned lowest) {
  using Bits = uint64_t;
  static constexpr struct {
    StringLiteral token;
    unsigned precedence;
    Bits (*apply)(Bits, Bits);
  } kOperators[] = {
      {"|", 0, [](Bits a, Bits b) { return a | b; }},
      {"^", 1, [](Bits a, Bits b) { return a ^ b; }},
      {"&", 2, [](Bits a, Bits b) { return a & b; }},
      {"<<", 3, [](Bits a, Bits b) { return b < 64 ? a << b : 0; }},
      {"+", 4, [](Bits a, Bits b) { return a + b; }},
      {"-", 4, [](Bits a, Bits b) { return a - b; }},
      {"*", 5, [](Bits a, Bits b) { return a * b; }},
  };
  Bits value = parseFactor(depth);
  while (true) {
    const auto *next = find_if(kOperators, [&](const auto &row) {
      return row.precedence >= lowest && consume(row.token);
    });
    if (next == std::end(kOperators))
      return value;
    value = next->apply(value, parseExpression(depth, next->precedence + 1));
  }
}

/// Takes `0f3F800000`, `0d3FF0000000000000` or `1.0e0`, perhaps negated.
std::optional<Term> Parser::parseFloat() {
  StringRef text = rest;
  bool isNegative = text.consume_front("-");
  Term term{text.starts_with_insensitive("0f") ? Term::Float : Term::Double};
  unsigned width = term.kind == Term::Float ? 32 : 64;
  if (text.consume_front_insensitive("0f") ||
      text.consume_front_insensitive("0d")) {
    StringRef digits = text.take_while(isNamePart);
    text = text.drop_front(digits.size());
    if (digits.size() != width / 4 || digits.getAsInteger(16, term.value)) {
      failExpecting("a float of " + Twine(width / 4) + " hexadecimal digits");
      return term;
    }
  } else {
    StringRef start = text;
    text = text.drop_while(isDigit);
    bool hasDigits = text.size() != start.size();
    bool isFloat = text.consume_front(".");
    text = text.drop_while(isDigit);
    if (hasDigits && text.consume_front_insensitive("e")) {
      isFloat = true;
      text = text.drop_front(text.starts_with("-") || text.starts_with("+"))
                 .drop_while(isDigit);
    }
    if (!isFloat)
      return std::nullopt;
    // APFloat's time is quadratic in the number of digits.
    constexpr size_t kMaxLength = 1100;
    StringRef literal = start.drop_back(text.size());
    double number = 0;
    if (literal.size() > kMaxLength || literal.getAsDouble(number)) {
      failExpecting("a float");
      return term;
    }
    term.value = bit_cast<uint64_t>(number);
  }
  term.value ^= uint64_t(isNegative) << (width - 1);
  rest = text;
  return term;
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

Term Parser::resolve(StringRef name) {
  if (name == "_")
    return {Term::Sink};
  for (std::optional<unsigned> at = scope; at; at = scopes[*at].parent) {
    std::optional<unsigned> width = scopes[*at].findWidth(name);
    if (!width)
      continue;
    auto [entry, isNew] = scopes[*at].registers.try_emplace(
        name, operandCount + program.declaredWidths.size());
    if (isNew)
      program.declaredWidths.push_back(*width);
    return {Term::Register, entry->second, name.str()};
  }

  uint64_t index = 0;
  bool isSpecial = name.starts_with("%");
  if (isSpecial && !name.drop_front().getAsInteger(10, index)) {
    if (index < operandCount)
      return {Term::Register, index, name.str()};
    isSpecial = false;
  }
  if (!isSpecial)
    fail("'" + name + "' is no register that this asm statement declares");
  Term special{Term::Special, 0, name.str()};
  if (rest.consume_front("."))
    special.name += ("." + takeName()).str();
  return special;
}

Term Parser::parseTerm() {
  bool isNegated = consume("!");
  skipBlanks();
  Term term{Term::Integer};
  StringRef name = rest.starts_with("WARP_SZ") ? "" : takeName();
  if (!name.empty())
    term = resolve(name);
  else if (std::optional<Term> number = parseFloat())
    term = *number;
  else
    term.value = parseExpression();
  if (term.kind == Term::Register && rest.consume_front("."))
    fail("the selector in '" + name + "." + takeName() + "' is not supported");
  term.isNegated = isNegated;
  return term;
}

Operand Parser::parseOperand() {
  Operand operand;
  if (consume("{")) {
    operand.shape = Operand::Vector;
    do
      operand.terms.push_back(parseTerm());
    while (consume(","));
    expect("}");
  } else if (consume("[")) {
    operand.shape = Operand::Address;
    operand.terms.push_back(parseTerm());
    if (consume("+"))
      operand.offset = static_cast<int64_t>(parseExpression());
    // Textures and tensors have coordinates here. The interpreter refuses
    // their instructions by name, which says more than a syntax error.
    while (consume(",")) {
      bool isVector = consume("{");
      do
        operand.terms.push_back(parseTerm());
      while (isVector && consume(","));
      if (isVector)
        expect("}");
    }
    expect("]");
  } else {
    operand.terms.push_back(parseTerm());
  }
  if (operand.shape != Operand::Address && consume("|")) {
    operand.shape = Operand::Pair;
    operand.terms.push_back(parseTerm());
  }
  return operand;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void Parser::parseDirective() {
  StringRef directive = takeName();
  if (directive == "pragma") {
    expect("\"");
    rest = rest.drop_until([](char c) { return c == '"'; });
    expect("\"");
    return expect(";");
  }
  if (directive != "reg")
    return fail("the directive '." + directive + "' is not supported");
  expect(".");
  StringRef typeName = takeName();
  std::optional<DataType> type = DataType::parse(typeName);
  if (!type)
    return fail("registers of '." + typeName + "' are not supported");
  do {
    StringRef name = takeName();
    if (name.empty())
      return failExpecting("the name of a register");
    Scope::Declaration declaration{type->getTotalWidth()};
    bool isRange = consume("<");
    if (isRange) {
      declaration.count = parseFactor(0);
      expect(">");
    }
    auto &declared = isRange ? scopes[scope].ranges : scopes[scope].singles;
    if (!declared.try_emplace(name, declaration).second)
      return fail("the register '" + name + "' is declared twice");
  } while (consume(","));
  expect(";");
}

void Parser::parseInstruction() {
  Statement statement;
  if (consume("@"))
    statement.guard = parseTerm();
  StringRef name = takeName();
  if (name.empty())
    return failExpecting("an instruction");
  if (!statement.guard && consume(":")) {
    statement.label = program.labelCount++;
    if (!scopes[scope].labels.try_emplace(name, statement.label).second)
      return fail("the label '" + name + "' is defined twice");
    return program.statements.push_back(std::move(statement));
  }

  StringRef modifiers = rest.take_while(
      [](char c) { return isNamePart(c) || c == '.' || c == ':'; });
  // A blank has ended the mnemonic if it came right after the name.
  if (modifiers.data() != name.end())
    modifiers = {};
  rest = rest.drop_front(modifiers.size());
  statement.mnemonic = (name + modifiers).str();
  if (name == "bra") {
    statement.operands.emplace_back().terms.push_back(
        {Term::Label, 0, takeName().str()});
    branches.emplace_back(program.statements.size(), scope);
  } else if (skipBlanks(); !rest.empty() && rest[0] != ';') {
    do
      statement.operands.push_back(parseOperand());
    while (consume(","));
  }
  expect(";");
  program.statements.push_back(std::move(statement));
}

void Parser::parseStatements(unsigned depth) {
  if (depth > kMaxNesting)
    return fail("blocks are nested over " + Twine(kMaxNesting) + " deep");
  for (skipBlanks(); !rest.empty() && rest[0] != '}'; skipBlanks()) {
    if (consume("{")) {
      unsigned outer = std::exchange(scope, scopes.size());
      scopes.emplace_back().parent = outer;
      parseStatements(depth + 1);
      if (!consume("}"))
        fail("a block must end in the asm statement that starts it");
      scope = outer;
    } else if (consume(".")) {
      parseDirective();
    } else if (!consume(";")) {
      parseInstruction();
    }
  }
}

Expected<Program> Parser::run() {
  parseStatements(0);
  if (!rest.empty())
    fail("a block must start in the asm statement that ends it");
  for (auto [position, start] : branches) {
    Term &target = program.statements[position].operands[0].terms[0];
    std::optional<unsigned> at = start;
    while (at && !scopes[*at].labels.contains(target.name))
      at = scopes[*at].parent;
    if (at)
      target.value = scopes[*at].labels.lookup(target.name);
    else
      fail("'" + target.name + "' is no label in this asm statement");
  }
  if (!error.empty())
    return createStringError(error);
  return std::move(program);
}

Expected<Program> parse(StringRef text, unsigned operandCount) {
  return Parser(text, operandCount).run();
}

} // namespace mlir::spv::ptx
