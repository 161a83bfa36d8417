find_package(OpenCL QUIET)
# The Vulkan loader is opened at run time, so only its headers are needed.
find_path(SPV_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
if(NOT OpenCL_FOUND OR NOT SPV_VULKAN_INCLUDE_DIR OR NOT UNIX)
  message(STATUS "Leaving out spv-run: it needs a POSIX system with the OpenCL "
    "headers and loader and the Vulkan headers (Debian: ocl-icd-opencl-dev, "
    "libvulkan-dev)")
  return()
endif()

spv_add_tool(spv-run
  ArgumentList.cpp
  Arguments.cpp
  Launch.cpp
  Module.cpp
  Npy.cpp
  OpenCL.cpp
  OpenCLArguments.cpp
  OpenCLDevices.cpp
  Outputs.cpp
  Printf.cpp
  Shader.cpp
  ShaderLayout.cpp
  Vulkan.cpp
  VulkanArguments.cpp
  VulkanDevices.cpp
  VulkanFeatures.cpp
  VulkanLimits.cpp
  spv-run.cpp

  LINK
  OpenCL::OpenCL
  SpvReflection
  SpvSupport
  SpvWords
  ${CMAKE_DL_LIBS}
)
target_include_directories(spv-run SYSTEM PRIVATE "${SPV_VULKAN_INCLUDE_DIR}")
target_compile_definitions(spv-run PRIVATE
  CL_TARGET_OPENCL_VERSION=300 VK_NO_PROTOTYPES SPV_VERSION="${PROJECT_VERSION}")

if(SPV_SANITIZE)
  target_compile_definitions(spv-run PRIVATE SPV_LOADS_DRIVERS)
endif()

# A driver may bring a newer libstdc++ than the system's, and fails to load into
# a process that already has the older one. libLLVM.so would bring that one, and
# error codes that differ from those of a static copy.
set_target_properties(spv-run PROPERTIES SPV_AVOID_SHARED_LLVM ON)
check_linker_flag(CXX -static-libstdc++ SPV_HAVE_STATIC_LIBSTDCXX)
if(SPV_HAVE_STATIC_LIBSTDCXX AND TARGET LLVMCore)
  target_link_options(spv-run PRIVATE -static-libstdc++ -static-libgcc)
endif()
