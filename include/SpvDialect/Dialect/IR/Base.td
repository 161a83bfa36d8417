//===- Base.td - The dialect and its ODS base classes ------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_BASE_TD
#define SPVDIALECT_DIALECT_IR_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Spv_Dialect : Dialect {
  let name = "spv";
  let cppNamespace = "::mlir::spv";
  let summary = "All of SPIR-V";
  let description = [{
    Every SPIR-V instruction is an op, a type or an attribute, under Khronos's
    name. Ops that SPIR-V lacks start with `spv.mlir.`.
  }];

  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasOperationInterfaceFallback = 1;
  let hasRegionArgAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;

  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter &printer) const override;

    /// The table entry of a generated op, or null for any other.
    const InstInfo *lookupInfo(::mlir::OperationName name) const {
      return infos.lookup(name);
    }
    /// The op for an instruction whose form is local, symbol or directive.
    ::mlir::OperationName getOpName(Inst inst) const;

    /// Loads the dialect without the ops for debug information, ray tracing,
    /// FPGAs and motion estimation. These are a third of all ops, and take
    /// longer to register than a small kernel takes to lower. The context can
    /// then never hold one of them. Does nothing if the dialect is loaded.
    static void loadWithCommonOps(::mlir::MLIRContext *context);

    /// The names of the attributes that any op may have.
    ::mlir::StringAttr getAnnotationsName() const { return annotationsName; }
    ::mlir::StringAttr getLineName() const { return lineName; }
    ::mlir::StringAttr getForwardRefsName() const { return forwardRefsName; }

  private:
    void registerAttributes();
    void registerTypes();
    void registerBytecodeInterface();
    void registerInlinerInterface();
    void registerInstructionOps();

    ::llvm::DenseMap<::mlir::OperationName, const InstInfo *> infos;
    std::vector<std::optional<::mlir::OperationName>> opNames;
    ::mlir::StringAttr annotationsName, lineName, forwardRefsName;

  public:
  }];
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

class SPV_EnumAttr<string name, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, "SPIR-V " # name, cases> {
  let cppNamespace = "::mlir::spv";
  // The default compares with each case in turn, which takes minutes to compile.
  let baseAttrClass = ConfinedAttr<I32Attr, [AttrConstraint<CPred<
    "symbolize" # name # "(::llvm::cast<::mlir::IntegerAttr>($_self)" #
    ".getValue().getZExtValue()).has_value()">, "">]>;
}

class SPV_MaskAttr<string name, list<BitEnumCaseBase> cases>
    : I32BitEnumAttr<name, "SPIR-V " # name # " mask", cases> {
  let cppNamespace = "::mlir::spv";
}

def SPV_IdAttr : Attr<CPred<"::mlir::spv::isIdAttribute($_self)">,
                      "constant, symbol, string or type"> {
  let storageType = "::mlir::Attribute";
  let returnType = "::mlir::Attribute";
  let convertFromStorage = "$_self";
  let constBuilderCall = "$0";
}

def SPV_IdArrayAttr
    : TypedArrayAttrBase<SPV_IdAttr, "constants, symbols, strings or types">;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

class SPV_Type<string name, string spelling, list<Trait> traits = []>
    : TypeDef<Spv_Dialect, name, traits> {
  // Without a mnemonic ODS leaves the syntax to the dialect's tables.
  let typeName = "spv." # spelling;
}

def SPV_AnnotationsParameter
    : OptionalParameter<"AnnotationsAttr", "names and decorations, or null">;

class SPV_TypeClass<string name, string summary>
    : Type<CPred<"::mlir::spv::type_class::is" # name # "($_self)">, summary>;

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

def SPV_Convergent : NativeOpTrait<"Convergent"> {
  let cppNamespace = "::mlir::spv";
}

def SPV_Instruction : NativeOpTrait<"InstructionTrait"> {
  let cppNamespace = "::mlir::spv";
}

class SPV_Op<string mnemonic, list<Trait> traits = []>
    : Op<Spv_Dialect, mnemonic, traits> {
  let hasCustomAssemblyFormat = 1;
}

// A generated op: its syntax, type rules and folding come from the tables.
// Handing MLIR plain functions for its hooks, in place of a closure for each op,
// halves the time to compile the dialect.
class SPV_InstructionOp<string mnemonic, list<Trait> traits>
    : Op<Spv_Dialect, mnemonic, traits # [SPV_Instruction]> {
  let extraClassDeclaration = [{
    static constexpr auto parse = detail::parseInstruction;
    static auto getPrintAssemblyFn() { return detail::printInstruction; }
    static auto getFoldHookFn() { return detail::foldInstruction; }
    static auto getHasTraitFn() {
      return detail::getHasTraitFn(static_cast<Op *>(nullptr));
    }
  }];
}

class SPV_LocalOp<string mnemonic, list<Trait> traits = []>
    : SPV_InstructionOp<mnemonic, traits>;

class SPV_SymbolOp<string mnemonic, list<Trait> traits = []>
    : SPV_InstructionOp<mnemonic, traits # [Symbol]>;

class SPV_DirectiveOp<string mnemonic, list<Trait> traits = []>
    : SPV_InstructionOp<mnemonic, traits>;

#endif // SPVDIALECT_DIALECT_IR_BASE_TD
