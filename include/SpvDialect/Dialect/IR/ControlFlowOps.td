//===- ControlFlowOps.td - Labels, phis and branches -------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_CONTROLFLOWOPS_TD
#define SPVDIALECT_DIALECT_IR_CONTROLFLOWOPS_TD

include "SpvDialect/Dialect/IR/Generated/Enums.td"

def SPV_LabelOp : SPV_Op<"Label"> {
  let summary = "Tags or names the block that holds it";
  let description = [{
    `spv.SelectionMerge` and `spv.LoopMerge` name their blocks by tag. Where no
    block has the tag, because it was unreachable and a pass erased it, the
    serializer makes one.

    ```mlir
      spv.SelectionMerge "end", None
      spv.BranchConditional %condition, ^then, ^end
    ^then:
      spv.Branch ^end
    ^end:
      spv.Label "end"
    ```
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$tag);
}

def SPV_PhiOp : Op<Spv_Dialect, "Phi"> {
  let summary = "Names or decorates a block argument";
  let description = [{
    A block argument is an OpPhi. This op gives it annotations and a line, and
    its place among the debug instructions at the start of the block. It has no
    effect on any other value.
  }];
  let arguments = (ins SPV_Any:$argument);
  let assemblyFormat = [{
    $argument `:` type($argument) `` custom<Suffix>(attr-dict)
  }];
  let hasCanonicalizeMethod = 1;
}

class SPV_BranchBase<string mnemonic, list<Trait> traits = []>
    : Op<Spv_Dialect, mnemonic, traits # [
        DeclareOpInterfaceMethods<BranchOpInterface>, Pure, Terminator]> {
  let hasCanonicalizeMethod = 1;
}

def SPV_BranchOp : SPV_BranchBase<"Branch"> {
  let summary = "OpBranch";
  let arguments = (ins Variadic<SPV_Any>:$target_operands);
  let successors = (successor AnySuccessor:$target);
  let assemblyFormat = [{
    $target (`(` $target_operands^ `:` type($target_operands) `)`)? ``
    custom<Suffix>(attr-dict)
  }];
}

def SPV_BranchConditionalOp
    : SPV_BranchBase<"BranchConditional", [AttrSizedOperandSegments]> {
  let summary = "OpBranchConditional";
  let arguments = (ins I1:$condition, Variadic<SPV_Any>:$true_operands,
    Variadic<SPV_Any>:$false_operands,
    OptionalAttr<ConfinedAttr<DenseI32ArrayAttr, [DenseArrayCount<2>]>>:$weights);
  let successors = (successor AnySuccessor:$true_target,
                              AnySuccessor:$false_target);
  let assemblyFormat = [{
    $condition `,`
    $true_target (`(` $true_operands^ `:` type($true_operands) `)`)? `,`
    $false_target (`(` $false_operands^ `:` type($false_operands) `)`)?
    (`weights` $weights^)? `` custom<Suffix>(attr-dict)
  }];
}

def SPV_SwitchOp : SPV_BranchBase<"Switch", [AttrSizedOperandSegments]> {
  let summary = "OpSwitch";
  let description = [{
    Only as many bits of a literal count as the selector has.

    ```mlir
    spv.Switch %selector : i32, ^default, [1: ^one, 2: ^two(%x : f32)]
    ```
  }];
  let arguments = (ins SPV_Int:$selector, Variadic<SPV_Any>:$default_operands,
    VariadicOfVariadic<SPV_Any, "case_operand_segments">:$case_operands,
    DenseI64ArrayAttr:$literals, DenseI32ArrayAttr:$case_operand_segments);
  let successors = (successor AnySuccessor:$default_target,
                              VariadicSuccessor<AnySuccessor>:$case_targets);
  let assemblyFormat = [{
    $selector `:` type($selector) `,`
    $default_target (`(` $default_operands^ `:` type($default_operands) `)`)? `,`
    custom<Cases>($literals, $case_targets, $case_operands,
                  type($case_operands)) `` custom<Suffix>(attr-dict)
  }];
  let hasVerifier = 1;
}

#endif // SPVDIALECT_DIALECT_IR_CONTROLFLOWOPS_TD
