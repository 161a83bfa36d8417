find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND OR NOT UNIX)
  message(STATUS "Leaving out spv-run: it needs a POSIX system with the OpenCL "
    "headers and loader (Debian: ocl-icd-opencl-dev)")
  return()
endif()

spv_add_tool(spv-run
  Arguments.cpp
  Launch.cpp
  Module.cpp
  Npy.cpp
  OpenCL.cpp
  OpenCLArguments.cpp
  OpenCLDevices.cpp
  Outputs.cpp
  spv-run.cpp

  LINK
  OpenCL::OpenCL
)
target_compile_definitions(spv-run PRIVATE
  CL_TARGET_OPENCL_VERSION=300 SPV_VERSION="${PROJECT_VERSION}")

# A driver may bring a newer libstdc++ than the system's, and fails to load into
# a process that already has the older one.
check_linker_flag(CXX -static-libstdc++ SPV_HAVE_STATIC_LIBSTDCXX)
if(SPV_HAVE_STATIC_LIBSTDCXX)
  target_link_options(spv-run PRIVATE -static-libstdc++ -static-libgcc)
endif()
