; A nonsense value is an error even where the input and the target have no use for the option.
; RUN: spv-compile %s -o %t.spv
; RUN: not spv-compile %s --buffers=all 2>&1 | FileCheck %s --check-prefix=BUFFERS
; RUN: not spv-compile %t.spv --buffers=all 2>&1 | FileCheck %s --check-prefix=BUFFERS
; RUN: spv-translate --import-llvm %s | not spv-opt --convert-llvm-to-spv=buffers=all 2>&1 | FileCheck %s --check-prefix=BUFFERS
; RUN: spv-translate --deserialize-spirv %t.spv | not spv-opt --convert-to-spv=buffers=all 2>&1 | FileCheck %s --check-prefix=BUFFERS
; BUFFERS: error: buffers is auto, descriptor or address, not 'all'
; RUN: not spv-compile %s --index-bitwidth=48 2>&1 | FileCheck %s --check-prefix=INDEX
; RUN: not spv-compile %s --index-bitwidth=0 2>&1 | FileCheck %s --check-prefix=INDEX
; INDEX: error: an index has 32 or 64 bits
; RUN: not spv-compile %s -O7 2>&1 | FileCheck %s --check-prefix=LEVEL
; LEVEL: error: -O takes a level from 0 to 3, not 7
; RUN: not spv-compile %s --reflect= 2>&1 | FileCheck %s --check-prefix=EMPTY
; EMPTY: error: --reflect needs a value
; RUN: not spv-compile %s --target-env=opencl+matrix0x8x8 2>&1 | FileCheck %s --check-prefix=SHAPE
; RUN: not spv-compile %s --target-env=opencl+matrix8x8x8_half_float 2>&1 | FileCheck %s --check-prefix=SHAPE
; SHAPE: is not a shape like

; Of several changes to one extension, the last counts.
; RUN: spv-compile %s --target-env=opencl+SPV_KHR_linkonce_odr-SPV_KHR_linkonce_odr \
; RUN:   | spv-translate --deserialize-spirv | FileCheck %s --check-prefix=LAST
; LAST: LinkageAttributes("shared", Export)

define linkonce_odr void @shared() {
  ret void
}
define spir_kernel void @entry() {
  call void @shared()
  ret void
}
