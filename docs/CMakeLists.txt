# Writes op-reference.md and pass-reference.md from ODS.

set(headers "${PROJECT_SOURCE_DIR}/include/SpvDialect")

include("${headers}/Dialect/IR/Generated/Groups.cmake")
list(TRANSFORM SPV_OP_GROUPS REPLACE "(.+)" "Generated/\\1Ops" OUTPUT_VARIABLE files)
list(PREPEND files AllAttributes Types StructureOps ControlFlowOps)
list(TRANSFORM files REPLACE "(.+)" "include \"SpvDialect/Dialect/IR/\\1.td\"\n")
string(CONCAT includes ${files})
file(CONFIGURE OUTPUT Dialect.td CONTENT "${includes}")
spv_tablegen(SpvOpReference "${CMAKE_CURRENT_BINARY_DIR}/Dialect.td"
  op-reference.md "-gen-dialect-doc -dialect=spv")

# One section for each Passes.td, which are not written to be read together.
get_property(sources GLOBAL PROPERTY SPV_PASS_DEFINITIONS)
list(SORT sources)
file(CONFIGURE OUTPUT passes/Title.md CONTENT "# Passes\n")
set(parts passes/Title.md)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${headers}")
  cmake_path(GET folder FILENAME name)
  file(CONFIGURE OUTPUT passes/${name}Title.md CONTENT "\n## ${folder}\n\n")
  spv_tablegen(Spv${name}PassReference "${source}"
    passes/${name}.md -gen-pass-doc)
  list(APPEND parts passes/${name}Title.md passes/${name}.md)
  list(APPEND sections Spv${name}PassReference)
endforeach()
list(TRANSFORM parts PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
add_custom_command(OUTPUT pass-reference.md
  COMMAND "${CMAKE_COMMAND}" -E cat ${parts} > pass-reference.md
  DEPENDS ${parts} VERBATIM)

add_custom_target(spv-reference ALL DEPENDS pass-reference.md)
add_dependencies(spv-reference SpvOpReference ${sections})
if(SPV_INSTALL)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/op-reference.md"
    "${CMAKE_CURRENT_BINARY_DIR}/pass-reference.md"
    DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs")
endif()
