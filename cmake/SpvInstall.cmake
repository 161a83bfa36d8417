# Installs the headers, the docs and the CMake package, and describes the tarball
# and the .deb. Each target installs itself, in spv_export.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/ "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE
  FILES_MATCHING PATTERN *.h PATTERN *.inc PATTERN *.td PATTERN *.def
  PATTERN *.cpp.inc EXCLUDE PATTERN CMakeFiles EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS
  REGEX "/(docs/CMakeLists.txt|__pycache__)$" EXCLUDE)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/SpvDialect")
install(EXPORT SpvDialect NAMESPACE SpvDialect:: FILE SpvDialectTargets.cmake
  DESTINATION "${package_dir}")
configure_file(cmake/SpvDialectConfig.cmake.in package/SpvDialectConfig.cmake @ONLY)
write_basic_package_version_file(package/SpvDialectConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/SpvLLVM.cmake
  "${PROJECT_BINARY_DIR}/package/SpvDialectConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/SpvDialectConfigVersion.cmake"
  DESTINATION "${package_dir}")

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_PACKAGE_NAME spv-dialect)
set(CPACK_PACKAGE_VENDOR SpvDialect)
set(CPACK_PACKAGE_DESCRIPTION
  "An MLIR dialect for SPIR-V, with its tools, libraries and plugin.")
set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)
find_program(SPV_DPKG dpkg)
if(SPV_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The SpvDialect project")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only a program that links the libraries needs these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libmlir-22-dev, llvm-22-dev, mlir-22-tools, zlib1g-dev, libzstd-dev")
include(CPack)
