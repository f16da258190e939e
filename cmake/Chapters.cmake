# Turns a chapter's folder into targets.
#
# An exercise's tests are compiled once per device and linked with each *variant* of its code:
# "student" (the file in the chapter), "solution", and whatever `workbook selftest` has derived
# from the solution into WORKBOOK_VARIANTS. The target <chapter>.<exercise>.<variant>.<kind> makes
# <build>/bin/<chapter>/<exercise>/<variant>.<kind>, where kind is sim, gpu, nvcc or bench.

set(WORKBOOK_COMMON_INCLUDE ${PROJECT_SOURCE_DIR}/common/include)
set(WORKBOOK_DEVICES)
if(WORKBOOK_SIMULATOR)
  list(APPEND WORKBOOK_DEVICES sim)
endif()
if(WORKBOOK_WITH_CUDA)
  list(APPEND WORKBOOK_DEVICES gpu)
endif()

# Relative, because nvcc garbles an -I path with a comma or an apostrophe, as a home folder may have.
function(workbook_nvcc_includes target)
  foreach(path ${ARGN} ${WORKBOOK_COMMON_INCLUDE})
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_BINARY_DIR})
    target_compile_options(${target} PRIVATE -I${path})
  endforeach()
endfunction()

# The functions below read `chapter`, `stem`, `folder` and `for_hopper` from their callers' scope.

function(workbook_architecture target)
  if(for_hopper)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES 90a-real)
  endif()
endfunction()

# Sets `result` to what a program must list among its sources to contain the CUDA file `source`.
function(workbook_cuda_object result device name source)
  if(device STREQUAL "sim")
    set(object ${PROJECT_BINARY_DIR}/objects/${name}.o)
    # What the simulator only deprecates, CUDA 13 has removed.
    cusim_compile(${source} ${object} -I${folder} -I${WORKBOOK_COMMON_INCLUDE}
                  -Werror=deprecated-declarations)
    add_custom_target(${name}.object.sim DEPENDS ${object})
    set(${result} ${object} PARENT_SCOPE)
  else()
    add_library(${name}.object.gpu OBJECT EXCLUDE_FROM_ALL ${source})
    workbook_nvcc_includes(${name}.object.gpu ${folder})
    workbook_architecture(${name}.object.gpu)
    set(${result} $<TARGET_OBJECTS:${name}.object.gpu> PARENT_SCOPE)
  endif()
endfunction()

function(workbook_program variant kind)
  add_executable(${chapter}.${stem}.${variant}.${kind} EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${chapter}.${stem}.${variant}.${kind} PROPERTIES
    OUTPUT_NAME ${variant}.${kind}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/${chapter}/${stem}
    LINKER_LANGUAGE CXX)
  if(for_hopper)
    target_link_libraries(${chapter}.${stem}.${variant}.${kind} PRIVATE CUDA::cuda_driver)
  endif()
endfunction()

function(workbook_tests device)
  set(tests ${chapter}.${stem}.tests.${device})
  add_library(${tests} OBJECT EXCLUDE_FROM_ALL ${folder}/tests/${stem}.cpp)
  target_include_directories(${tests} PRIVATE ${folder})
  target_link_libraries(${tests} PUBLIC workbook_testing_${device})
  if(WORKBOOK_FAST_BUILD)
    target_precompile_headers(${tests} REUSE_FROM workbook_testing_${device})
  endif()
  # A test may bring kernels of its own.
  if(EXISTS ${folder}/tests/${stem}_kernels.cu)
    workbook_cuda_object(kernels ${device} ${chapter}.${stem}.kernels ${folder}/tests/${stem}_kernels.cu)
    target_sources(${tests} INTERFACE ${kernels})
    add_dependencies(${tests} ${chapter}.${stem}.kernels.object.${device})
  endif()
  if(chapter_kernels_${device})
    target_sources(${tests} INTERFACE ${chapter_kernels_${device}})
    add_dependencies(${tests} ${chapter}.kernels.object.${device})
  endif()
endfunction()

function(workbook_nvcc_report variant source)
  set(report ${PROJECT_BINARY_DIR}/bin/${chapter}/${stem}/${variant}.nvcc)
  file(GLOB headers ${folder}/*.hpp ${folder}/*.cuh)
  set(architecture ${WORKBOOK_LOWEST_ARCHITECTURE})
  if(for_hopper)
    set(architecture 90a)
  endif()
  add_custom_command(
    OUTPUT ${report}
    COMMAND ${CMAKE_COMMAND} -DNVCC=${WORKBOOK_NVCC} -DARCHITECTURE=${architecture}
            -DSOURCE=${source} -DREPORT=${report} -DCHAPTER=${chapter}
            -P ${PROJECT_SOURCE_DIR}/cmake/NvccReport.cmake
    DEPENDS ${source} ${headers}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Compiling ${source} with nvcc"
    VERBATIM)
  add_custom_target(${chapter}.${stem}.${variant}.nvcc DEPENDS ${report})
endfunction()

function(workbook_variant variant source)
  set(name ${chapter}.${stem}.${variant})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin/${chapter}/${stem})
  foreach(device ${ARGN})
    workbook_cuda_object(object ${device} ${name} ${source})
    workbook_program(${variant} ${device} ${object})
    add_dependencies(${name}.${device} ${name}.object.${device})
    target_link_libraries(${name}.${device} PRIVATE ${chapter}.${stem}.tests.${device})
    if(device STREQUAL "gpu" AND TARGET ${chapter}.${stem}.contest)
      workbook_program(${variant} bench ${object})
      target_link_libraries(${name}.bench PRIVATE ${chapter}.${stem}.contest)
      add_dependencies(all_exercises ${name}.bench)
    endif()
    add_dependencies(all_exercises ${name}.${device})
  endforeach()
  if(WORKBOOK_NVCC)
    workbook_nvcc_report(${variant} ${source})
  endif()
endfunction()

function(workbook_exercise)
  string(REGEX MATCH "name = \"${stem}\"[\r\n]+needs = \"hopper\"" for_hopper "${manifest_text}")
  set(devices ${WORKBOOK_DEVICES})
  if(for_hopper)
    list(REMOVE_ITEM devices sim)
    if(NOT WORKBOOK_WITH_HOPPER)
      message(STATUS "${chapter}/${stem} is not built: it needs nvcc and a Hopper GPU")
      set(devices)
    endif()
  endif()
  foreach(device ${devices})
    workbook_tests(${device})
  endforeach()
  if(devices AND WORKBOOK_WITH_BENCHMARKS AND EXISTS ${folder}/bench/${stem}.cu)
    add_library(${chapter}.${stem}.contest OBJECT EXCLUDE_FROM_ALL ${folder}/bench/${stem}.cu)
    workbook_nvcc_includes(${chapter}.${stem}.contest ${folder} ${PROJECT_SOURCE_DIR}/solutions)
    workbook_architecture(${chapter}.${stem}.contest)
    target_link_libraries(${chapter}.${stem}.contest
      PUBLIC workbook_contest $<TARGET_NAME_IF_EXISTS:${chapter}.rivals>)
    target_sources(${chapter}.${stem}.contest INTERFACE ${chapter_kernels_gpu})
  endif()

  # A missing file disables its own variant and nothing else.
  file(GLOB student CONFIGURE_DEPENDS ${folder}/${stem}.cu)
  file(GLOB solution CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/solutions/${chapter}/${stem}.cu)
  foreach(variant student solution)
    if(${variant})
      workbook_variant(${variant} ${${variant}} ${devices})
    endif()
  endforeach()
  if(WORKBOOK_VARIANTS AND (for_hopper OR WORKBOOK_SIMULATOR))
    file(GLOB derived CONFIGURE_DEPENDS ${WORKBOOK_VARIANTS}/${chapter}/*/${stem}.cu)
  endif()
  foreach(source ${derived})
    cmake_path(GET source PARENT_PATH variant)
    cmake_path(GET variant FILENAME variant)
    workbook_variant(${variant} ${source} ${devices})
  endforeach()

  set(checked student)
  if(WORKBOOK_SOLUTIONS)
    set(checked solution)
  endif()
  foreach(device ${devices})
    if(TARGET ${chapter}.${stem}.${checked}.${device})
      add_dependencies(${chapter} ${chapter}.${stem}.${checked}.${device})
    endif()
    add_test(NAME ${chapter}/${stem}/${device} COMMAND ${PROJECT_BINARY_DIR}/bin/${chapter}/${stem}/${checked}.${device})
    set_tests_properties(${chapter}/${stem}/${device} PROPERTIES LABELS ${chapter} TIMEOUT 120)
  endforeach()
endfunction()

function(workbook_chapter chapter)
  set(folder ${PROJECT_SOURCE_DIR}/${chapter})
  add_custom_target(${chapter} ALL)
  file(READ ${folder}/chapter.toml manifest_text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/chapter.toml)
  # CUDA that the chapter's tests and benchmarks share, and that only its benchmarks share.
  if(EXISTS ${folder}/tests/kernels.cu)
    foreach(device ${WORKBOOK_DEVICES})
      workbook_cuda_object(chapter_kernels_${device} ${device} ${chapter}.kernels ${folder}/tests/kernels.cu)
    endforeach()
  endif()
  if(WORKBOOK_WITH_BENCHMARKS AND EXISTS ${folder}/bench/rivals.cu)
    add_library(${chapter}.rivals STATIC EXCLUDE_FROM_ALL ${folder}/bench/rivals.cu)
    workbook_nvcc_includes(${chapter}.rivals ${folder})
    target_link_libraries(${chapter}.rivals PUBLIC workbook_contest)
  endif()
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/tests/[0-9]*.cpp)
  foreach(test ${tests})
    cmake_path(GET test STEM stem)
    workbook_exercise()
  endforeach()
endfunction()

add_custom_target(all_exercises)
