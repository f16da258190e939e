# volresample: the library and its command. It builds inside the workbook, or by itself.
cmake_minimum_required(VERSION 3.25...4.4)

if(NOT PROJECT_NAME STREQUAL "cuda_workbook")
  project(volresample VERSION 0.1.0 LANGUAGES CXX)
  set(WORKBOOK_GPU AUTO CACHE STRING "Build for the GPU: ON, OFF, or AUTO if one is usable")
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  include(../../cmake/Cuda.cmake)
endif()
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP QUIET COMPONENTS CXX)
find_path(VOLRESAMPLE_CLI11_INCLUDE CLI/App.hpp)

# What every part is compiled with. The kernels are the chapter's solutions.
set(volresample_folders include src .. ../../solutions ../../common/include)
list(TRANSFORM volresample_folders PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

function(volresample_part name optimization)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  foreach(folder ${volresample_folders})
    # Relative, because nvcc garbles an -I path with a comma or an apostrophe.
    if(CMAKE_GENERATOR MATCHES Ninja)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${CMAKE_BINARY_DIR})
    endif()
    target_compile_options(${name} PRIVATE -I${folder})
  endforeach()
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${optimization}>)
  target_link_libraries(${name} PRIVATE ZLIB::ZLIB $<TARGET_NAME_IF_EXISTS:workbook_warnings>
                                        $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD "${WORKBOOK_FAST_BUILD}" UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Only the loops over voxels are worth the compiler's time.
set(loops src/engine/cpu_engine.cpp src/engine/cpu_loops.cpp src/nifti/values.cpp)
file(GLOB_RECURSE rest CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
list(REMOVE_ITEM rest ${loops} src/engine/no_gpu.cpp)
volresample_part(volresample_loops -O3 ${loops})
volresample_part(volresample_rest -O1 ${rest})
if(WORKBOOK_WITH_CUDA)
  volresample_part(volresample_gpu -O2 src/engine/gpu_engine.cu)
else()
  volresample_part(volresample_gpu -O0 src/engine/no_gpu.cpp)
endif()
if(NOT TARGET OpenMP::OpenMP_CXX)
  message(STATUS "OpenMP was not found: volresample works on each file with one thread")
endif()

# The library, around one of the ways to make a GPU's engine.
function(volresample_library name)
  add_library(${name} STATIC EXCLUDE_FROM_ALL
    $<TARGET_OBJECTS:volresample_loops> $<TARGET_OBJECTS:volresample_rest> ${ARGN})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>)
  target_compile_features(${name} INTERFACE cxx_std_20)
  target_link_libraries(${name} PRIVATE ZLIB::ZLIB Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

volresample_library(volresample $<TARGET_OBJECTS:volresample_gpu>)
add_library(volresample::volresample ALIAS volresample)
if(WORKBOOK_WITH_CUDA)
  target_link_libraries(volresample PRIVATE CUDA::cudart_static)
endif()

if(VOLRESAMPLE_CLI11_INCLUDE)
  file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
  volresample_part(volresample_main -O0 ${command_sources})
  target_include_directories(volresample_main SYSTEM PRIVATE ${VOLRESAMPLE_CLI11_INCLUDE})
  add_executable(volresample_command $<TARGET_OBJECTS:volresample_main>)
  target_link_libraries(volresample_command PRIVATE volresample)
  set_target_properties(volresample_command PROPERTIES
    OUTPUT_NAME volresample RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
else()
  message(STATUS "CLI11 was not found: the volresample command is not built")
endif()

option(VOLRESAMPLE_INSTALL "Let cmake --install install volresample" ${PROJECT_IS_TOP_LEVEL})
if(VOLRESAMPLE_INSTALL)
  include(cmake/Install.cmake)
endif()

add_subdirectory(pytorch EXCLUDE_FROM_ALL)
if(COMMAND workbook_unit_test)
  add_subdirectory(tests)
endif()
