cmake_minimum_required(VERSION 3.25)
project(Patchscope VERSION 0.1.0 DESCRIPTION "Watch models of image patches learn" LANGUAGES C CXX)

option(PATCHSCOPE_WINDOW "Build the window and the figures, which need Qt" ON)
option(PATCHSCOPE_TESTS "Build the tests, which need Qt" ${PATCHSCOPE_WINDOW})

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The hot loops are vectorised by hand, so -O3 would only lengthen the build.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave fields at their defaults on purpose, and GCC 12 reports overlaps in
# std::string concatenation that cannot happen (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-restrict)

# Lets ccache see through precompiled headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)

# Every source file under a folder belongs to that folder's target.
function(sources_under folder result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# CMake does not run moc again when a glob finds a new file, unless it depends on the list of files.
function(use_automoc target)
  get_target_property(files ${target} SOURCES)
  file(CONFIGURE OUTPUT ${target}.sources CONTENT "@files@" @ONLY)
  set_target_properties(${target} PROPERTIES
    AUTOMOC ON AUTOGEN_TARGET_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${target}.sources)
endfunction()

# The programs in the build tree find their resources just as installed ones do.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources ${PROJECT_BINARY_DIR}/share/patchscope SYMBOLIC)

add_subdirectory(core)
if(PATCHSCOPE_WINDOW)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(library)
add_subdirectory(packaging)
if(PATCHSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
