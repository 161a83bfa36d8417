//===- Forms.td - The named forms of the kernel IR ---------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A form is a property of a module that some pass needs. Each has a checker in
// Forms.cpp. A module lists the forms that it is in, and its verifier runs their
// checkers.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_FORMS_TD
#define SPVDIALECT_KERNEL_IR_FORMS_TD

include "mlir/IR/EnumAttr.td"
include "mlir/Pass/PassBase.td"

class Form<string symbol, int index, string spelling, string text>
    : I32BitEnumCaseBit<symbol, index, spelling> {
  string meaning = text;
}

def DirectCalls : Form<"DirectCalls", 0, "direct_calls",
  "Each call names its callee, no function is recursive, and there is no alias.">;
def NoTokens : Form<"NoTokens", 1, "no_tokens",
  "There is no convergence token.">;
def TypedHandles : Form<"TypedHandles", 2, "typed_handles",
  "A kernel's images and samplers have `!llvm.target` types, and are no pointers.">;
def Instructions : Form<"Instructions", 3, "instructions",
  "Builtins are ops of `spvk`, and not calls of `__spirv_*` or `llvm.spv.*`.">;
def NamedSpaces : Form<"NamedSpaces", 4, "named_spaces",
  "No pointer is cast to address space 0.">;
def OuterTraps : Form<"OuterTraps", 5, "outer_traps",
  "No function that the module calls has a trap.">;
def BlankWorkgroupMemory : Form<"BlankWorkgroupMemory", 6, "blank_workgroup_memory",
  "No workgroup variable that a kernel uses has an initializer.">;
def UncalledKernels : Form<"UncalledKernels", 7, "uncalled_kernels",
  "No kernel is called.">;
def ByvalAggregates : Form<"ByvalAggregates", 8, "byval_aggregates",
  "Kernels take their structs and arrays through `byval` pointers.">;
def DefinedCallees : Form<"DefinedCallees", 9, "defined_callees",
  "The module defines each function that it calls.">;
def CountedLanes : Form<"CountedLanes", 10, "counted_lanes",
  "Nothing reads OpenCL's `SubgroupSize`.">;
def LLVMAtomics : Form<"LLVMAtomics", 11, "llvm_atomics",
  "Atomics are LLVM's operations, except for `AtomicFAddEXT`.">;
def NoTraps : Form<"NoTraps", 12, "no_traps",
  "There is no trap.">;
def NoFreeze : Form<"NoFreeze", 13, "no_freeze",
  "There is no `freeze`.">;
def NativeAtomics : Form<"NativeAtomics", 14, "native_atomics",
  "Each atomic is one SPIR-V instruction, on 32 or 64 aligned bits.">;
def ConstantCopies : Form<"ConstantCopies", 15, "constant_copies",
  "The only intrinsic that accesses memory is `memcpy` of a constant length.">;
def LegalMemory : Form<"LegalMemory", 16, "legal_memory",
  "The types that describe memory exist in SPIR-V, and hold no i1.">;
def LegalFloats : Form<"LegalFloats", 17, "legal_floats",
  "No value is a bfloat or an fp128.">;
def PlainBitcasts : Form<"PlainBitcasts", 18, "plain_bitcasts",
  "Each bitcast works lane by lane, or is between legal types without i1.">;
def LegalVectors : Form<"LegalVectors", 19, "legal_vectors",
  "Vectors have 2, 3, 4, 8 or 16 lanes, which are floats or legal integers.">;
def SimpleWideArithmetic : Form<"SimpleWideArithmetic", 20, "simple_wide_arithmetic",
  "Integers of over 64 bits are not divided, nor converted to or from floats.">;
def LegalIntegers : Form<"LegalIntegers", 21, "legal_integers",
  "Integers have 1, 8, 16, 32 or 64 bits.">;
def LogicalBooleans : Form<"LogicalBooleans", 22, "logical_booleans",
  "No i1 is used as a number.">;
def Described : Form<"Described", 23, "described",
  "The module has its `spvk.abi`, and each kernel its `spvk.entry_point`.">;
def NoArguments : Form<"NoArguments", 24, "no_arguments",
  "Kernels take no arguments.">;
def SplitAccesses : Form<"SplitAccesses", 25, "split_accesses",
  "Each access moves a scalar or a vector.">;
def LogicalPointers : Form<"LogicalPointers", 26, "logical_pointers",
  "Each pointer is a variable, an element of one, or a device address, and only accesses use it.">;
def BoundedBranches : Form<"BoundedBranches", 27, "bounded_branches",
  "No switch has over 16,383 cases.">;

def ShortVectors : Form<"ShortVectors", 28, "short_vectors",
  "No vector has over 4 lanes.">;

// Together these are "the legal form". Legalization reaches them in this order.
defvar Legal = [NoTraps, NoFreeze, NativeAtomics, ConstantCopies, LegalMemory,
                LegalFloats, PlainBitcasts, LegalVectors, SimpleWideArithmetic,
                LegalIntegers, LogicalBooleans];

defvar AllForms = !listconcat(
  [DirectCalls, NoTokens, TypedHandles, Instructions, NamedSpaces, OuterTraps,
   BlankWorkgroupMemory, UncalledKernels, ByvalAggregates, DefinedCallees,
   CountedLanes, LLVMAtomics],
  Legal,
  [Described, NoArguments, SplitAccesses, LogicalPointers, BoundedBranches,
   ShortVectors]);

def Forms : I32BitEnum<"Forms", "a set of forms",
    !listconcat([I32BitEnumCaseNone<"None", "none">], AllForms)> {
  let cppNamespace = "::mlir::spvk";
  let separator = ", ";
}

class FormMask<list<Form> forms> {
  int mask = !foldl(0, forms, all, form, !or(all, form.value));
}

class FormList<string title, list<Form> forms> {
  string text = !if(!empty(forms), "", "\n\n" # title # ":\n" # !interleave(
    !foreach(form, forms, "- `" # form.str # "`: " # form.meaning), "\n"));
}

// A pass on the kernel IR. It refuses a module that is not in the forms that it
// `needs`, and `leaves` further ones. Any other form stays, unless the pass
// `breaks` it. The generated reference prints these after `details`.
class KernelPass<string flag, list<Form> needs = [], list<Form> leaves = [],
                 list<Form> breaks = []>
    : PassBase<flag, "::mlir::spv::KernelPass<" # FormMask<needs>.mask # ", " #
                     FormMask<leaves>.mask # ", " # FormMask<breaks>.mask # ">"> {
  string details = "";
  let description = details # FormList<"Needs", needs>.text #
                    FormList<"Leaves", leaves>.text;
  let dependentDialects = ["::mlir::spvk::SpvkDialect"];
}

// What a pass breaks if it may emit any op and type of the LLVM dialect.
defvar Lowered = !listconcat(Legal, [NamedSpaces, ShortVectors, SplitAccesses,
                                     LogicalPointers]);

def TargetOption : Option<"targetEnv", "target-env", "std::string", "",
                          "The target, if not the one that the module names">;

#endif // SPVDIALECT_KERNEL_IR_FORMS_TD
