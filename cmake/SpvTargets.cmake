# The functions that declare the project's libraries, tools and TableGen output.

include(CheckLinkerFlag)

add_library(SpvOptions INTERFACE)
target_include_directories(SpvOptions INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_include_directories(SpvOptions SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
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
    $<$<BOOL:${SPV_WERROR}>:-Werror>)
endfunction()

# spv_add_precompiled_headers(<name> <header>...) declares a set for PCH below.
function(spv_add_precompiled_headers name)
  if(NOT SPV_PRECOMPILE_HEADERS)
    return()
  endif()
  set(source "${PROJECT_BINARY_DIR}/SpvPch${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(SpvPch${name} OBJECT "${source}")
  spv_set_options(SpvPch${name})
  list(TRANSFORM ARGN REPLACE "(.+)" "<\\1>")
  target_precompile_headers(SpvPch${name} PRIVATE ${ARGN})
  # ccache can only reuse a precompiled header that holds no timestamp.
  target_compile_options(SpvPch${name} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

set(core_headers
  mlir/IR/Builders.h mlir/IR/BuiltinOps.h mlir/IR/DialectImplementation.h
  mlir/IR/OpImplementation.h mlir/IR/PatternMatch.h mlir/Pass/Pass.h
  mlir/Interfaces/ControlFlowInterfaces.h mlir/Interfaces/FunctionInterfaces.h
  mlir/Interfaces/SideEffectInterfaces.h llvm/ADT/TypeSwitch.h)
spv_add_precompiled_headers(Core ${core_headers})
spv_add_precompiled_headers(LLVMDialect ${core_headers}
  mlir/Dialect/LLVMIR/LLVMDialect.h)

# spv_add_library(<name> <source>... [PCH Core|LLVMDialect] [LINK <library>...]
#                 [DEPENDS <TableGen target>...])
function(spv_add_library name)
  cmake_parse_arguments(ARG "" "PCH" "LINK;DEPENDS" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  spv_set_options(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK} SpvLLVM)
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
  if(ARG_PCH AND SPV_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM SpvPch${ARG_PCH})
  endif()
endfunction()

check_linker_flag(CXX "-Wl,--gc-sections,--as-needed" SPV_HAVE_GC_SECTIONS)

# spv_add_tool(<name> <source>... [LINK <library>...]) builds into bin/.
function(spv_add_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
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
  set_property(GLOBAL APPEND PROPERTY SPV_TOOLS ${name})
endfunction()

# spv_tablegen(<target> <file.td> <output> "<arguments>" [<output> "<arguments>"]...)
# An output is replaced only when its text changes, so that an edit to a shared
# .td file recompiles no more than it must.
function(spv_tablegen target source)
  set(includes "${PROJECT_SOURCE_DIR}/include" ${MLIR_INCLUDE_DIRS})
  list(TRANSFORM includes PREPEND -I)
  set(outputs)
  while(ARGN)
    list(POP_FRONT ARGN output arguments)
    separate_arguments(arguments)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${output}")
    get_filename_component(folder "${output}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${output}"
      COMMAND ${MLIR_TABLEGEN_EXE} ${arguments} ${includes} --write-if-changed
        "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${output}" -d "${output}.d"
      DEPENDS "${source}" DEPFILE "${output}.d" VERBATIM)
    list(APPEND outputs "${output}")
  endwhile()
  add_custom_target(${target} DEPENDS ${outputs})
endfunction()
