# The functions that declare the project's libraries, tools and TableGen output.

include(CheckLinkerFlag)

# spv_export(<target> <name>) makes a target SpvDialect::<name>, both here and in
# the installed package.
function(spv_export target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(SpvDialect::${name} ALIAS ${target})
  else()
    add_library(SpvDialect::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY SPV_EXPORTS ${target})
  if(SPV_INSTALL)
    install(TARGETS ${target} EXPORT SpvDialect
      LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  endif()
endfunction()

add_library(SpvOptions INTERFACE)
spv_export(SpvOptions Options)
target_compile_features(SpvOptions INTERFACE cxx_std_17)
target_include_directories(SpvOptions INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(SpvOptions SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")
if(SPV_SANITIZE)
  target_compile_options(SpvOptions INTERFACE
    -fsanitize=${SPV_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_link_options(SpvOptions INTERFACE -fsanitize=${SPV_SANITIZE})
endif()

function(spv_set_options target)
  target_link_libraries(${target} PUBLIC SpvOptions)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -fno-exceptions
    -ffunction-sections -fdata-sections -fvisibility-inlines-hidden
    $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    $<$<BOOL:${SPV_ASSERTIONS}>:-UNDEBUG>
    $<$<BOOL:${SPV_WERROR}>:-Werror>)
endfunction()

# spv_add_precompiled_headers(<name> <header>... DEPENDS <TableGen target>...)
# declares a set for PCH below.
function(spv_add_precompiled_headers name)
  if(NOT SPV_PRECOMPILE_HEADERS)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "DEPENDS" ${ARGN})
  set(source "${PROJECT_BINARY_DIR}/SpvPch${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(SpvPch${name} OBJECT "${source}")
  spv_set_options(SpvPch${name})
  add_dependencies(SpvPch${name} ${ARG_DEPENDS})
  list(TRANSFORM ARG_UNPARSED_ARGUMENTS REPLACE "(.+)" "<\\1>" OUTPUT_VARIABLE headers)
  target_precompile_headers(SpvPch${name} PRIVATE ${headers})
  # ccache can only reuse a precompiled header that holds no timestamp.
  target_compile_options(SpvPch${name} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

set(core_headers
  mlir/IR/Builders.h mlir/IR/BuiltinOps.h mlir/IR/DialectImplementation.h
  mlir/IR/OpImplementation.h mlir/IR/PatternMatch.h mlir/Pass/Pass.h
  mlir/Interfaces/ControlFlowInterfaces.h mlir/Interfaces/FunctionInterfaces.h
  mlir/Interfaces/SideEffectInterfaces.h llvm/ADT/TypeSwitch.h
  SpvDialect/Dialect/IR/Enums.h)
spv_add_precompiled_headers(Core ${core_headers} DEPENDS SpvBaseIncGen)
spv_add_precompiled_headers(LLVMDialect ${core_headers}
  SpvDialect/Kernel/IR/Ops.h llvm/ADT/StringExtras.h mlir/IR/Matchers.h
  mlir/Dialect/LLVMIR/LLVMDialect.h DEPENDS SpvKernelIncGen)

# spv_add_library(<name> <source>... [PCH Core|LLVMDialect] [LINK <library>...]
#                 [DEPENDS <TableGen target>...] [INTERNAL])
# The library SpvX is exported as SpvDialect::X, unless it is INTERNAL.
function(spv_add_library name)
  cmake_parse_arguments(ARG "INTERNAL" "PCH" "LINK;DEPENDS" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  spv_set_options(${name})
  # Whatever links the library in the end chooses how it gets MLIR.
  list(TRANSFORM ARG_LINK REPLACE "^(MLIR.+)$"
    "$<IF:$<BOOL:$<TARGET_PROPERTY:SPV_SHARED_MLIR>>,MLIR,\\1>")
  target_link_libraries(${name} PUBLIC ${ARG_LINK} SpvLLVM)
  if(NOT ARG_INTERNAL)
    string(REGEX REPLACE "^Spv" "" short_name ${name})
    spv_export(${name} ${short_name})
  endif()
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
  if(ARG_PCH AND SPV_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM SpvPch${ARG_PCH})
  endif()
endfunction()

check_linker_flag(CXX "-Wl,--gc-sections,--as-needed" SPV_HAVE_GC_SECTIONS)

# spv_add_tool(<name> <source>... [LINK <library>...] [INTERNAL]) builds into bin/.
function(spv_add_tool name)
  cmake_parse_arguments(ARG "INTERNAL" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  spv_set_options(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK} SpvLLVM)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(SPV_HAVE_GC_SECTIONS)
    # A fixed address spares every start the relocation of a thousand vtables.
    target_link_options(${name} PRIVATE -Wl,--gc-sections,--as-needed -no-pie)
  endif()
  if(SPV_SANITIZE)
    target_sources(${name} PRIVATE
      "${PROJECT_SOURCE_DIR}/tools/Common/SanitizerOptions.cpp")
  endif()
  if(NOT ARG_INTERNAL)
    spv_export(${name} ${name})
  endif()
endfunction()

# spv_add_shared_library(<target> SHARED|MODULE <source>... EXPORTS <pattern>...)
# builds into lib/. Every other symbol is hidden, so that none clashes with the host's.
function(spv_add_shared_library name)
  cmake_parse_arguments(ARG "" "" "EXPORTS" ${ARGN})
  add_library(${name} ${ARG_UNPARSED_ARGUMENTS})
  spv_set_options(${name})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  if(NOT SPV_HAVE_GC_SECTIONS)
    return()
  endif()
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}.map")
  file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${ARG_EXPORTS}; local: *; };\n")
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${script}")
  target_link_options(${name} PRIVATE
    -Wl,--gc-sections,--as-needed "LINKER:--version-script=${script}")
  # The host brings the sanitizers' runtime.
  if(NOT SPV_SANITIZE)
    target_link_options(${name} PRIVATE -Wl,--no-undefined)
  endif()
endfunction()

# spv_tablegen(<target> <file.td> <output> "<arguments>" [<output> "<arguments>"]...)
# An output is replaced only when its text changes, so that an edit to a shared
# .td file recompiles no more than it must.
function(spv_tablegen target source)
  set(includes "${PROJECT_SOURCE_DIR}/include" ${MLIR_INCLUDE_DIRS})
  list(TRANSFORM includes PREPEND -I)
  set(outputs)
  cmake_path(ABSOLUTE_PATH source)
  if(ARGN MATCHES -gen-pass-decls)
    set_property(GLOBAL APPEND PROPERTY SPV_PASS_DEFINITIONS "${source}")
  endif()
  while(ARGN)
    list(POP_FRONT ARGN output arguments)
    separate_arguments(arguments)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${output}")
    get_filename_component(folder "${output}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${output}"
      COMMAND ${MLIR_TABLEGEN_EXE} ${arguments} ${includes} --write-if-changed
        "${source}" -o "${output}" -d "${output}.d"
      DEPENDS "${source}" DEPFILE "${output}.d" VERBATIM)
    list(APPEND outputs "${output}")
  endwhile()
  add_custom_target(${target} DEPENDS ${outputs})
endfunction()
