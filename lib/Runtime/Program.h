//===- Program.h - A module that is loaded on a device ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_PROGRAM_H
#define SPVDIALECT_LIB_RUNTIME_PROGRAM_H

#include "Launch/Launch.h"

namespace mlir::spv::rt {

/// The public functions need the device's lock.
class Program {
public:
  Program(std::shared_ptr<Device> device, std::shared_ptr<const Module> module)
      : device(std::move(device)), module(std::move(module)) {}
  virtual ~Program() = default;

  /// Makes a program and runs its constructors. The last owner runs the
  /// destructors.
  static llvm::Expected<std::shared_ptr<Program>>
  load(Device &device, const std::shared_ptr<const Module> &given,
       llvm::ArrayRef<SpvRtConstant> constants);

  /// Finds an entry point that the device can run.
  llvm::Expected<const EntryPoint &> getKernel(llvm::StringRef name) const;

  /// Brings the launch's arrays to the device, queues it, and takes them back.
  llvm::Error launch(Launch &launch);

  llvm::Error writeVariable(llvm::StringRef name, uint64_t offset,
                            llvm::StringRef data);
  llvm::Error readVariable(llvm::StringRef name, uint64_t offset, void *data,
                           uint64_t size);

  std::string describeFault(const abi::FaultStatus &status) const;

  const std::shared_ptr<Device> device;
  const std::shared_ptr<const Module> module;
  /// Null unless a kernel of the module can report a fault.
  std::shared_ptr<Memory> faultStatus;

protected:
  /// Hands `words` to the driver.
  virtual llvm::Error build() = 0;
  /// Checks a launch against the device's limits.
  virtual llvm::Error checkLimits(const Launch &launch) = 0;
  /// Queues a launch whose arrays and images are all on the device.
  virtual llvm::Error dispatch(Launch &launch) = 0;

  /// The module's, with this program's values of specialization constants.
  std::vector<uint32_t> words;
  /// The buffer behind each resource of the reflection that needs one.
  std::vector<std::shared_ptr<Memory>> resources;

private:
  llvm::Error specialize(const SpvRtConstant &constant);
  llvm::Error createResources();
  /// Launches one of the compiler's own kernels, in groups of one work-item.
  llvm::Error launchOwn(llvm::StringRef name, uint64_t workItems,
                        llvm::ArrayRef<SpvRtArgument> arguments);
  llvm::Error copyVariable(llvm::StringRef name, uint64_t offset, void *data,
                           uint64_t size, bool isWrite);
  void unload();

  bool isConstructed = false;
};

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_PROGRAM_H
