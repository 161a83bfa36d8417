# A short run of a tool uses a few thousand functions from all over 30 MB of code, and
# spends much of its time mapping their pages. So a first link of the tool runs some
# examples under callgrind, and the second puts the functions that ran side by side.

find_program(SPV_VALGRIND valgrind REQUIRED)

# spv_order_functions(<tool> "<example> <option>..."...) lays <tool> out for runs like
# these. It needs lld, and comes after the tool's own sources and options.
function(spv_order_functions tool)
  set(unordered ${tool}-unordered)
  add_executable(${unordered} EXCLUDE_FROM_ALL)
  foreach(name SOURCES COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS)
    get_target_property(value ${tool} ${name})
    set_property(TARGET ${unordered} PROPERTY ${name} "${value}")
  endforeach()
  set_property(TARGET ${unordered} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  # valgrind gives up on debug information that is newer than itself.
  target_link_options(${unordered} PRIVATE LINKER:--strip-debug)

  set(profiles)
  foreach(arguments IN LISTS ARGN)
    list(LENGTH profiles number)
    set(profile ${tool}.callgrind.${number})
    separate_arguments(arguments)
    list(POP_FRONT arguments example)
    set(example "${PROJECT_SOURCE_DIR}/examples/${example}")
    add_custom_command(OUTPUT ${profile}
      COMMAND "${SPV_VALGRIND}" --quiet --tool=callgrind --demangle=no
        --compress-strings=no --separate-recs=1 --callgrind-out-file=${profile}
        ./${unordered} "${example}" ${arguments} -o ${profile}.out
      DEPENDS ${unordered} "${example}" VERBATIM)
    list(APPEND profiles ${profile})
  endforeach()

  set(order "${CMAKE_CURRENT_BINARY_DIR}/${tool}.order")
  add_custom_command(OUTPUT "${order}"
    COMMAND sed -n s/^fn=//p ${profiles} > ${tool}.order
    DEPENDS ${profiles} VERBATIM)
  add_custom_target(${tool}-order DEPENDS "${order}")
  add_dependencies(${tool} ${tool}-order)
  set_property(TARGET ${tool} APPEND PROPERTY LINK_DEPENDS "${order}")
  # The list also has the functions of the C library.
  target_link_options(${tool} PRIVATE
    "SHELL:-Xlinker \"--symbol-ordering-file=${order}\"" LINKER:--no-warn-symbol-ordering)
endfunction()
