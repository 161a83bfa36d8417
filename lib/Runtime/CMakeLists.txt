# Both loaders are opened at run time, so only headers are needed.
find_path(SPV_OPENCL_HEADERS CL/cl_ext.h)
# Debian 12 lacks these two, so pip and plain CMake take what `make` has installed.
set(from_make spv-dialect/vulkan/include)
set(from_make "$ENV{XDG_CACHE_HOME}/${from_make}" "$ENV{HOME}/.cache/${from_make}")
find_path(SPV_VMA_HEADERS vk_mem_alloc.h HINTS ${from_make} PATH_SUFFIXES vma)
find_path(SPV_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ${from_make})
if(SPV_VULKAN_HEADERS)
  file(STRINGS "${SPV_VULKAN_HEADERS}/vulkan/vulkan_core.h" has_matrices
    REGEX "#define VK_KHR_cooperative_matrix ")
endif()
if(NOT SPV_OPENCL_HEADERS OR NOT SPV_VMA_HEADERS OR NOT has_matrices OR NOT UNIX)
  unset(SPV_VULKAN_HEADERS CACHE)
  message(STATUS "Leaving out the runtime and spv-run: they need a POSIX system, "
    "OpenCL's headers, Vulkan's of version 1.3.255 or later, and Vulkan Memory "
    "Allocator 3 (conda-forge: libvulkan-headers, vulkan-memory-allocator)")
  return()
endif()
find_package(Threads REQUIRED)

# For a program or a library that must stand alone.
spv_add_library(SpvRuntimeStatic
  CAPI.cpp
  Device.cpp
  Errors.cpp
  Launch/Arguments.cpp
  Launch/Arrays.cpp
  Launch/Images.cpp
  Launch/Staging.cpp
  Launch/Values.cpp
  Module/EntryPoint.cpp
  Module/Module.cpp
  Module/ModuleEditor.cpp
  Module/Shader.cpp
  Module/ShaderLayout.cpp
  Module/Types.cpp
  OpenCL/Device.cpp
  OpenCL/IsolateDrivers.cpp
  OpenCL/Memory.cpp
  OpenCL/Program.cpp
  OpenCL/Target.cpp
  Program.cpp
  Vulkan/Allocator.cpp
  Vulkan/Bindings.cpp
  Vulkan/Context.cpp
  Vulkan/Device.cpp
  Vulkan/DropFences.cpp
  Vulkan/Features.cpp
  Vulkan/FoldGroups.cpp
  Vulkan/HideZeros.cpp
  Vulkan/Images.cpp
  Vulkan/Instance.cpp
  Vulkan/Limits.cpp
  Vulkan/MaskIdleLanes.cpp
  Vulkan/Printf.cpp
  Vulkan/Program.cpp
  Vulkan/Queue.cpp
  Vulkan/Target.cpp

  LINK
  SpvReflection
  SpvWords
  ${CMAKE_DL_LIBS}
  ${CMAKE_THREAD_LIBS_INIT}
)
target_include_directories(SpvRuntimeStatic PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(SpvRuntimeStatic SYSTEM PRIVATE
  "${SPV_VULKAN_HEADERS}" "${SPV_VMA_HEADERS}" "${SPV_OPENCL_HEADERS}")
target_compile_definitions(SpvRuntimeStatic PRIVATE
  CL_TARGET_OPENCL_VERSION=300 VK_NO_PROTOTYPES)
if(SPV_PRECOMPILE_HEADERS)
  target_precompile_headers(SpvRuntimeStatic PRIVATE
    <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
    <llvm/Support/Error.h> <chrono> <map> <mutex> <set>)
  target_compile_options(SpvRuntimeStatic PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

check_linker_flag(CXX -static-libstdc++ SPV_HAVE_STATIC_LIBSTDCXX)

# spv_avoid_shared_libraries(<target>) is for a target that loads drivers. A driver
# may bring a newer libstdc++ than the system's, and fails to load into a process
# that already has the older one. libLLVM.so would bring that one, and may clash
# with a driver's own LLVM.
function(spv_avoid_shared_libraries target)
  set_target_properties(${target} PROPERTIES SPV_AVOID_SHARED_LLVM ON)
  if(SPV_HAVE_STATIC_LIBSTDCXX AND TARGET LLVMCore)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

spv_add_shared_library(SpvRuntime SHARED $<TARGET_OBJECTS:SpvRuntimeStatic>
  EXPORTS "spvRt*")
spv_export(SpvRuntime Runtime)
spv_avoid_shared_libraries(SpvRuntime)
set_target_properties(SpvRuntime PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(SpvRuntime PRIVATE SpvRuntimeStatic)

add_subdirectory(HostCalls)
