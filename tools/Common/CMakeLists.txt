spv_add_library(SpvToolFiles DamageGuard.cpp Files.cpp Help.cpp INTERNAL
  LINK MLIRBytecodeReader SpvLLVMImport SpvSupport SpvWords)
target_include_directories(SpvToolFiles INTERFACE ..)

# With glibc's allocator, a module of many functions takes a third longer. This is
# for tools that soon exit: it gives no memory back.
add_library(SpvJemalloc INTERFACE)
find_library(SPV_JEMALLOC_LIBRARY libjemalloc_pic.a)
if(SPV_JEMALLOC AND SPV_JEMALLOC_LIBRARY AND NOT SPV_SANITIZE
   AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(SpvJemalloc INTERFACE Jemalloc.cpp)
  target_link_libraries(SpvJemalloc INTERFACE "${SPV_JEMALLOC_LIBRARY}")
  if(SPV_INSTALL)
    install(FILES /usr/share/doc/libjemalloc-dev/copyright TYPE DOC
      RENAME LICENSE.jemalloc OPTIONAL)
  endif()
endif()
