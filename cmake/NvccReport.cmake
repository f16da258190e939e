# A script: compiles SOURCE with NVCC, and keeps what ptxas says about each kernel in REPORT.
# It runs in the project's root, so that the -I paths are relative: see workbook_nvcc_includes.

file(REMOVE ${REPORT})
execute_process(
  COMMAND ${NVCC} -std=c++20 -arch=sm_${ARCHITECTURE} -Xptxas -v -I${CHAPTER} -Icommon/include
          -c ${SOURCE} -o ${REPORT}.o
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
file(REMOVE ${REPORT}.o)
if(NOT status EQUAL 0)
  message("${output}")
  message(FATAL_ERROR "nvcc failed")
endif()
file(WRITE ${REPORT} "${output}")
