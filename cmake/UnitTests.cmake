# The project's own C++ tests. They carry the CTest label "unit".

add_custom_target(unit_tests ALL)

function(workbook_unit_test name)
  add_executable(${name}_tests EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main workbook_warnings)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ${WORKBOOK_FAST_BUILD})
  add_dependencies(unit_tests ${name}_tests)
  add_test(NAME unit/${name} COMMAND ${name}_tests)
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endfunction()
