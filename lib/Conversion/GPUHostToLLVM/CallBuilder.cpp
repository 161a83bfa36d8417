//===- CallBuilder.cpp - Builds calls of the runtime ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallBuilder.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::spv::device;
using namespace mlir::spv::host;

Value CallBuilder::toWord(Value value) {
  return value.getType().isIntOrIndex()
             ? convert(value, getI64Type(), /*isSigned=*/true)
             : value;
}

LLVM::GlobalOp CallBuilder::addGlobal(const Twine &name, Type type,
                                      Attribute value, bool isConstant) {
  OpBuilder detached(getContext());
  auto global = LLVM::GlobalOp::create(
      detached, getLoc(), type, isConstant, LLVM::Linkage::Internal,
      ("spv." + name).str(), value, /*alignment=*/8);
  symbols.insert(global);
  return global;
}

LLVM::GlobalOp CallBuilder::addBytes(const Twine &name, StringRef bytes) {
  return addGlobal(name, LLVM::LLVMArrayType::get(getI8Type(), bytes.size()),
                   getStringAttr(bytes), /*isConstant=*/true);
}

Value CallBuilder::getText(StringRef text) {
  LLVM::GlobalOp &global = texts[text];
  if (!global)
    global = addBytes("text" + Twine(texts.size()), text.str() + '\0');
  return LLVM::AddressOfOp::create(*this, global);
}

Value CallBuilder::spill(Value value) {
  Value stored = toLLVM(value);
  Value address = LLVM::AllocaOp::create(*this, getPointerType(),
                                         stored.getType(), word(1));
  LLVM::StoreOp::create(*this, stored, address);
  return address;
}

Value CallBuilder::getSpilledSize(Type type) {
  Value second = LLVM::GEPOp::create(*this, getPointerType(), convertType(type),
                                     null(), ArrayRef<LLVM::GEPArg>{1});
  return LLVM::PtrToIntOp::create(*this, getI64Type(), second);
}

Value CallBuilder::spillWords(ArrayRef<Value> words) {
  if (words.empty())
    return null();
  Value start =
      LLVM::AllocaOp::create(*this, getPointerType(), getI64Type(),
                             word(static_cast<int64_t>(words.size())));
  for (auto [position, value] : llvm::enumerate(words)) {
    Value address = LLVM::GEPOp::create(
        *this, getPointerType(), getI64Type(), start,
        ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(position)});
    LLVM::StoreOp::create(*this, toWord(value), address);
  }
  return start;
}

Value CallBuilder::describe(Value address, Type element,
                            const MemRefLayout &layout) {
  return spillWords(
      {address, word(static_cast<int64_t>(*getElementBits(element))),
       layout.offset, word(static_cast<int64_t>(layout.sizes.size())),
       spillWords(layout.sizes), spillWords(layout.strides)});
}

Value CallBuilder::getBaseAddress(Value memref) {
  return make<memref::ExtractAlignedPointerAsIndexOp>(memref);
}

Value CallBuilder::describe(Value memref) {
  Value address = getBaseAddress(memref);
  return describe(address, cast<MemRefType>(memref.getType()).getElementType(),
                  getLayout(memref));
}

Value CallBuilder::callExternal(StringRef name, Type result,
                                ValueRange operands) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(operands.getTypes()));
  if (!symbols.lookup(name)) {
    OpBuilder detached(getContext());
    symbols.insert(LLVM::LLVMFuncOp::create(detached, getLoc(), name, type));
  }
  return LLVM::CallOp::create(*this, type, name, operands).getResult();
}

void CallBuilder::report(Value error) {
  std::string place = "<unknown>";
  if (auto file = getLoc()->findInstanceOf<FileLineColLoc>())
    place = llvm::formatv("{0}:{1}:{2}", file.getFilename().getValue(),
                          file.getLine(), file.getColumn());
  callExternal(kReportName, nullptr, {error, getText(place)});
}

void CallBuilder::callRuntime(StringRef name, ArrayRef<Value> operands) {
  report(callExternal(
      name, getPointerType(),
      llvm::map_to_vector(operands, [&](Value each) { return toWord(each); })));
}
