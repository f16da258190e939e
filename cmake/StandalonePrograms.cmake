# The simulator's test programs, built with nvcc: they must be real CUDA.

add_custom_target(standalone_programs)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS sim/tests/*.cu sim/bench/*.cu)
foreach(source ${programs})
  cmake_path(GET source STEM name)
  add_executable(standalone.${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(standalone.${name} PRIVATE --extended-lambda -w)
  # They use bfloat16 and warp reductions, which begin with compute capability 8.0.
  set_target_properties(standalone.${name} PROPERTIES
    CUDA_ARCHITECTURES 80 OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standalone)
  add_dependencies(standalone_programs standalone.${name})
endforeach()
