//===- Queue.h - Records commands in batches --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A submission costs far more than a small launch, so commands collect in a
// batch, with a barrier between each two. A few batches take turns:
//
//   recording --submit--> in flight --its fence--> free, with its scratch reset
//
// When all are in flight, the next command waits for the oldest. That bounds
// the memory of any number of launches.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_QUEUE_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_QUEUE_H

#include "Vulkan/Context.h"
#include "llvm/ADT/FunctionExtras.h"

#include <chrono>

namespace mlir::spv::rt::vulkan {

class Queue {
public:
  enum class Work : uint8_t { Transfer, Compute };

  explicit Queue(const Context &vk) : vk(vk) {}
  Queue(const Queue &) = delete;
  Queue &operator=(const Queue &) = delete;
  ~Queue();

  llvm::Error open();

  /// Returns where to record one command, which runs after all earlier ones.
  llvm::Expected<VkCommandBuffer> begin(Work work);
  /// Ends that command, and submits the batch if it is time to.
  llvm::Error end();

  /// These give scratch objects that last until the command that was begun is
  /// done. The copy of `data` has zeros after it, up to a multiple of 16 bytes.
  llvm::Expected<VkDescriptorBufferInfo> upload(llvm::StringRef data);
  llvm::Expected<VkDescriptorSet> allocateSet(VkDescriptorSetLayout layout,
                                              uint32_t descriptors);

  /// Calls `destroy` once all work that is queued now is done. That frees about
  /// `bytes`.
  void retire(llvm::unique_function<void()> destroy, uint64_t bytes = 0);
  /// Destroys what the finished batches have kept alive.
  llvm::Error reclaim();

  llvm::Error flush();
  /// Afterwards the host also sees what the transfers wrote.
  llvm::Error wait();

private:
  using Clock = std::chrono::steady_clock;

  struct Batch {
    VkCommandPool commandPool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkFence fence = VK_NULL_HANDLE;
    Allocation scratch;
    VkDescriptorPool descriptorPool = VK_NULL_HANDLE;
    std::vector<llvm::unique_function<void()>> garbage;
    /// What the batch has used so far.
    uint64_t commandCount = 0, scratchBytes = 0, descriptorCount = 0,
             garbageBytes = 0;
  };

  /// Counts from the oldest batch in flight.
  Batch &getBatch(size_t index) {
    return batches[(oldest + index) % batches.size()];
  }
  Batch &getCurrent() { return getBatch(inFlight); }
  llvm::Error recycleOldest();
  llvm::Error createDescriptorPool(uint32_t descriptors,
                                   VkDescriptorPool &pool) const;

  const Context &vk;
  VkQueue queue = VK_NULL_HANDLE;
  std::array<Batch, 4> batches;
  size_t oldest = 0, inFlight = 0;
  bool isRecording = false;
  Work lastWork = Work::Transfer;
  Clock::time_point lastSubmission;
};

} // namespace mlir::spv::rt::vulkan

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_QUEUE_H
