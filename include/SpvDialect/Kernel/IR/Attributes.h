//===- Attributes.h - Attributes of the kernel IR ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_ATTRIBUTES_H
#define SPVDIALECT_KERNEL_IR_ATTRIBUTES_H

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Target/Reflection/Reflection.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include "SpvDialect/Kernel/IR/Dialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "SpvDialect/Kernel/IR/Attributes.h.inc"

namespace mlir::spvk {

/// The name under which an op or a function's argument has an attribute of type
/// `Attr`. Dialect.cpp verifies each, and refuses any other name in `spvk`.
template <typename Attr>
struct Key {
  StringLiteral name;

  /// These give null if the attribute is absent.
  Attr get(Operation *op) const {
    return dyn_cast_or_null<Attr>(op->getDiscardableAttr(name));
  }
  template <typename Function>
  Attr get(Function function, unsigned argument) const {
    return function.template getArgAttrOfType<Attr>(argument, name);
  }

  /// Builds the attribute from `values`, as its own `get` does.
  template <typename... Values>
  void set(Operation *op, const Values &...values) const {
    op->setDiscardableAttr(name, Attr::get(op->getContext(), values...));
  }
  void remove(Operation *op) const { op->removeDiscardableAttr(name); }
};

// On the module.

inline constexpr Key<TargetAttr> kTarget{"spvk.target"};
inline constexpr Key<ABIAttr> kABI{"spvk.abi"};
/// The forms that the module is in. It is a string, so that tools which do not
/// know this dialect can still read legalized code.
inline constexpr Key<StringAttr> kForms{"spvk.forms"};

// On a function.

inline constexpr Key<EntryPointAttr> kEntryPoint{"spvk.entry_point"};
/// The kernel reaches buffers through device addresses.
inline constexpr Key<UnitAttr> kUsesAddresses{"spvk.uses_addresses"};
/// The subgroup size that a kernel of the GPU dialect requires.
inline constexpr Key<IntegerAttr> kSubgroupSize{"spvk.subgroup_size"};
/// Legalization skips the function. Most functions need none, and each of its
/// passes would otherwise read them all.
inline constexpr Key<UnitAttr> kLegal{"spvk.legal"};
/// The most work-items that a group of the kernel may have.
inline constexpr Key<IntegerAttr> kMaxGroupSize{"spvk.max_group_size"};
/// The kernel's place in the order of the module's constructors or destructors.
inline constexpr Key<IntegerAttr> kConstructor{"spvk.constructor"};
inline constexpr Key<IntegerAttr> kDestructor{"spvk.destructor"};
/// The kernel serves the ABI, and the reflection does not list it.
inline constexpr Key<UnitAttr> kHelper{"spvk.helper"};

// On a kernel's argument.

/// A global may have this too.
inline constexpr Key<BindingAttr> kBinding{"spvk.binding"};
inline constexpr Key<DerivedAttr> kDerived{"spvk.derived"};
/// The argument comes in a uniform buffer of so many bytes, or 0 if unknown.
inline constexpr Key<IntegerAttr> kUniform{"spvk.uniform"};
/// The argument must be among the first push constants.
inline constexpr Key<UnitAttr> kPushed{"spvk.pushed"};
/// The bytes of the buffer that the argument points to.
inline constexpr Key<IntegerAttr> kBufferSize{"spvk.buffer_size"};
/// The number, vector or memref that the source has, where the lowering changes
/// the type. A global may have this too, for its elements.
inline constexpr Key<TypeAttr> kSourceType{"spvk.source_type"};

// On a global.

inline constexpr Key<ResourceAttr> kResource{"spvk.resource"};
/// The resource gets a free binding in this set. Those with a lower `binding`
/// choose first.
inline constexpr Key<BindingAttr> kImplicitBinding{"spvk.implicit_binding"};
/// The global stands for an argument of the kernel with this name.
inline constexpr Key<StringAttr> kArgumentOf{"spvk.argument_of"};
/// The specialization constant with this id counts the bytes of the workgroup
/// variable.
inline constexpr Key<IntegerAttr> kSizeId{"spvk.size_id"};
/// No other variable writes this buffer's memory, or reads it if it is written.
inline constexpr Key<UnitAttr> kRestrict{"spvk.restrict"};
/// The host can read and write the variable, and knows it by this name.
inline constexpr Key<StringAttr> kHostName{"spvk.host_name"};

// On a trap.

/// What the host reports. Traps.h sets it.
inline constexpr Key<StringAttr> kMessage{"spvk.message"};

// On an `spvk.spec_constant`.

/// The name that the source gives it.
inline constexpr Key<StringAttr> kSpecName{"spvk.spec_name"};

// On an `llvm.inttoptr`.

/// The operand is known to be a device address.
inline constexpr Key<UnitAttr> kDeviceAddress{"spvk.device_address"};

} // namespace mlir::spvk

#endif // SPVDIALECT_KERNEL_IR_ATTRIBUTES_H
