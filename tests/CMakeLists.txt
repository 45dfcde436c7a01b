find_package(Qt6 REQUIRED COMPONENTS Test)

# Qt would define two absolute paths, which stop ccache from sharing objects between checkouts.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# One program for a folder, and one CTest test for each *_test.cpp in it.
function(add_suite folder)
  sources_under(${CMAKE_CURRENT_SOURCE_DIR}/${folder} sources)
  add_executable(${folder}_tests ${sources} support/suite.cpp)
  use_automoc(${folder}_tests)
  target_compile_options(${folder}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  # GCC 12 mistakes a source file inside a batch for a header, and warns of its local types.
  target_compile_options(${folder}_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${folder}_tests PRIVATE
    PATCHSCOPE_SOURCE_DIR="${source_from_here}")
  target_link_libraries(${folder}_tests PRIVATE Qt6::Test ${ARGN})
  compile_in_batches(${folder}_tests 16)
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_tests ${name})
    set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
  endforeach()
endfunction()

# Relative to the programs, so that ccache can share objects between checkouts.
file(RELATIVE_PATH source_from_here ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR})

find_package(Eigen3 REQUIRED NO_MODULE)
add_suite(core patchscope_core Eigen3::Eigen)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED)
add_suite(host patchscope_core HDF5::HDF5 OpenMP::OpenMP_CXX)
if(NOT PATCHSCOPE_WINDOW)
  return()
endif()
add_suite(ui patchscope_ui Qt6::Svg)

# The command line is tested from outside, with Debian's Python and its NumPy, SciPy and h5py.
file(GLOB scripts CONFIGURE_DEPENDS app/*_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME app/${name} COMMAND ${PATCHSCOPE_PYTHON} -B ${script})
  set_tests_properties(app/${name} PROPERTIES ENVIRONMENT PATCHSCOPE=$<TARGET_FILE:patchscope>)
endforeach()
# A program that links a sanitized library needs the sanitizer too.
set_property(TEST app/install_test APPEND PROPERTY ENVIRONMENT "CXXFLAGS=${CMAKE_CXX_FLAGS}")
set_property(TEST app/run_file_test APPEND PROPERTY ENVIRONMENT
  LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/hdf5.supp)

if(TARGET python_module)
  add_subdirectory(python)
endif()

# These time the window and the figures, and are built on request: cmake --build … --target NAME
foreach(bench window_bench window_soak figure_bench explore_bench)
  add_executable(${bench} EXCLUDE_FROM_ALL bench/${bench}.cpp)
  target_compile_options(${bench} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${bench} PRIVATE patchscope_ui)
endforeach()
