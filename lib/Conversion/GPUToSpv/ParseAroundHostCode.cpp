//===- ParseAroundHostCode.cpp - Passes over unknown host code ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file with kernels often holds host code, schedules and targets of dialects
// that this compiler is not built with. MLIR can carry their attributes and
// types as opaque text, but cannot parse an op in its custom syntax. So when a
// dialect is missing, the file is parsed again with all but these blanked out:
//
//   aliases, resources, gpu.modules, and the builtin modules around them
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/GPUToSpv/Inputs.h"
#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

static bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

/// Drops the white space and the comments at the start of `text`.
static StringRef skipSpace(StringRef text) {
  while ((text = text.ltrim()).starts_with("//"))
    text = text.drop_until([](char c) { return c == '\n' || c == '\r'; });
  return text;
}

/// The first token of `text`, as far as finding brackets and ops needs it.
static StringRef peekToken(StringRef text) {
  for (StringRef mark : {"->", "{-#", "#-}"})
    if (text.starts_with(mark))
      return text.take_front(mark.size());
  size_t size = 1;
  if (text[0] == '"') {
    while (size < text.size() && text[size] != '"')
      size += text[size] == '\\' ? 2 : 1;
    ++size;
  } else if (isNameCharacter(text[0]) || StringRef("#!@%^").contains(text[0])) {
    size = text.find_if_not(isNameCharacter, 1);
  }
  return text.take_front(size);
}

namespace {
/// What stands directly in a builtin module, or in the file.
enum class Statement : uint8_t { Kept, ModuleHeader, HostCode };
} // namespace

/// The statement that `token` starts, if it starts one. `rest` follows it.
static std::optional<Statement> classify(StringRef token, StringRef rest) {
  if (token == "module" || token == "builtin.module")
    return Statement::ModuleHeader;
  bool isAlias =
      (token[0] == '#' || token[0] == '!') && skipSpace(rest).starts_with("=");
  if (isAlias || token == "{-#" || token.trim('"') == "gpu.module" ||
      token == "\"builtin.module\"")
    return Statement::Kept;
  if (token[0] == '%' || (llvm::isAlpha(token[0]) && token.contains('.')) ||
      (token[0] == '"' && rest.starts_with("(")))
    return Statement::HostCode;
  return std::nullopt;
}

/// `text` with spaces in place of its host code, so that locations stay right.
/// A launch whose body is not outlined stays, since it is not host code.
static std::string blankHostCode(StringRef text) {
  std::string result = text.str();
  Statement statement = Statement::Kept;
  // The brackets that are open in the statement. The body of a builtin module
  // does not count. Angle brackets count only outside all others and outside
  // host code, since they may be comparisons elsewhere.
  int depth = 0, angles = 0;
  StringRef previous;
  for (StringRef rest = skipSpace(text); !rest.empty();
       rest = skipSpace(rest)) {
    StringRef token = peekToken(rest);
    rest = rest.drop_front(token.size());
    if (token == "gpu.launch")
      return text.str();
    if (depth == 0 && angles == 0)
      statement = classify(token, rest).value_or(statement);
    if (depth == 0 && statement != Statement::HostCode)
      angles += (token == "<") - (token == ">");

    if (depth == 0 &&
        (token == "}" || (token == "{" && previous != "attributes" &&
                          statement == Statement::ModuleHeader)))
      statement = Statement::Kept;
    else if (StringRef("([{").contains(token[0]))
      ++depth;
    else if (StringRef(")]}").contains(token[0]) || token == "#-}")
      --depth;

    if (statement == Statement::HostCode)
      result.replace(token.data() - text.data(), token.size(), token.size(),
                     ' ');
    previous = token;
  }
  return result;
}

/// Parses with opaque attributes, types and ops for what `context` lacks.
static OwningOpRef<ModuleOp> parseLeniently(const llvm::MemoryBuffer &input,
                                            MLIRContext *context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(
                                 isBytecode(input)
                                     ? input.getBuffer().str()
                                     : blankHostCode(input.getBuffer()),
                                 input.getBufferIdentifier()),
                             {});
  bool wasAllowed = context->allowsUnregisteredDialects();
  context->allowUnregisteredDialects();
  llvm::scope_exit restore(
      [&] { context->allowUnregisteredDialects(wasAllowed); });
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(context, /*verifyAfterParse=*/false));
  if (!module)
    return nullptr;

  for (Operation *op : spv::findGPUModules(*module)) {
    auto kernels = cast<gpu::GPUModuleOp>(op);
    WalkResult walk = kernels.walk<WalkOrder::PreOrder>([](Operation *inner) {
      if (inner->isRegistered())
        return WalkResult::advance();
      return WalkResult(emitError(inner->getLoc(), "'")
                        << inner->getName()
                        << "' cannot run on a device: lower it to the arith, "
                           "math, memref, scf and vector dialects first");
    });
    if (walk.wasInterrupted())
      return nullptr;
    // The verifier takes only targets that it knows.
    if (ArrayAttr all = kernels.getTargetsAttr()) {
      SmallVector<Attribute> known = llvm::filter_to_vector(
          all, [](Attribute target) { return !isa<OpaqueAttr>(target); });
      kernels.setTargetsAttr(known.empty() ? nullptr
                                           : ArrayAttr::get(context, known));
    }
  }
  return succeeded(verify(*module)) ? std::move(module) : nullptr;
}

/// Whether the parser or the bytecode reader stopped for lack of a dialect, or
/// of an op that an extension adds to one.
static bool blamesUnknownDialect(const Diagnostic &diagnostic) {
  std::string text = diagnostic.str();
  return llvm::any_of(
      ArrayRef<StringRef>{"unregistered dialect", "not found for custom op",
                          "' is unknown", "unregistered operation"},
      [&](StringRef words) { return StringRef(text).contains(words); });
}

OwningOpRef<ModuleOp> spv::parseAroundHostCode(const llvm::SourceMgr &sources,
                                               MLIRContext *context) {
  const llvm::MemoryBuffer &input =
      *sources.getMemoryBuffer(sources.getMainFileID());
  if (!isBytecode(input) && !input.getBuffer().contains("gpu.module"))
    return parseSourceFile<mlir::ModuleOp>(sources, context);

  std::vector<Diagnostic> held;
  OwningOpRef<mlir::ModuleOp> module;
  {
    ScopedDiagnosticHandler hold(context, [&](Diagnostic &diagnostic) {
      held.push_back(std::move(diagnostic));
    });
    module = parseSourceFile<mlir::ModuleOp>(sources, context);
  }
  if (!module && llvm::any_of(held, blamesUnknownDialect)) {
    // Bytecode cannot be read past a dialect's own encodings, and the reader
    // then blames the file. The first error says more.
    std::optional<ScopedDiagnosticHandler> drop;
    if (isBytecode(input)) {
      drop.emplace(context, [](Diagnostic &) {});
      held.front().attachNote() << "if only host code uses that dialect, give "
                                   "the file as text, which mlir-opt prints";
    }
    OwningOpRef<mlir::ModuleOp> lenient = parseLeniently(input, context);
    if (lenient ? !findGPUModules(*lenient).empty() : !drop)
      return lenient;
  }
  for (Diagnostic &diagnostic : held)
    context->getDiagEngine().emit(std::move(diagnostic));
  return module;
}
