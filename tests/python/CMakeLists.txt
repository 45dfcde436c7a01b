# These import the package from the build folder, and share the command-line tests' helpers.
set(environment
  PATCHSCOPE=$<TARGET_FILE:patchscope>
  PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/app
  OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1)
file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME python/${name} COMMAND ${PATCHSCOPE_PYTHON} -B ${script})
  set_tests_properties(python/${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
