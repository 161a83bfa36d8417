spv_tablegen(SpvVulkanPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Vulkan")
