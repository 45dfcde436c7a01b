cmake_minimum_required(VERSION 3.25)
project(Patchscope VERSION 0.1.0 DESCRIPTION "Watch models of image patches learn" LANGUAGES C CXX)

option(PATCHSCOPE_WINDOW "Build the window and the figures, which need Qt" ON)
option(PATCHSCOPE_TESTS "Build the tests, which need Qt" ${PATCHSCOPE_WINDOW})
option(PATCHSCOPE_FUZZERS "Build the readers' fuzzers, which need Clang" OFF)

include(CheckLinkerFlag)
include(GNUInstallDirs)

# These two only shorten the build, so they are used where they are installed.
find_program(PATCHSCOPE_CCACHE ccache)
if(PATCHSCOPE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${PATCHSCOPE_CCACHE})
endif()
check_linker_flag(CXX -fuse-ld=mold PATCHSCOPE_MOLD)
if(PATCHSCOPE_MOLD)
  string(PREPEND CMAKE_EXE_LINKER_FLAGS "-fuse-ld=mold ")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The hot loops are vectorised by hand, so -O3 would only lengthen the build.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave fields at their defaults on purpose, and GCC 12 reports overlaps in
# std::string concatenation that cannot happen (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# Every source file under a folder belongs to that folder's target.
function(sources_under folder result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Reading library headers takes most of a small file's time, so the files of a folder are compiled
# together, at most `batch_size` at once. File-local names must therefore differ within a folder.
function(compile_in_batches target batch_size)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(files ${target} SOURCES)
  list(FILTER files INCLUDE REGEX "\\.cpp$")
  foreach(file ${files})
    # Highway includes a kernel's file once for each instruction set, so it must stand alone.
    file(STRINGS ${file} kernel REGEX "hwy/foreach_target.h" LIMIT_COUNT 1)
    if(kernel)
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    cmake_path(REMOVE_FILENAME folder)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(LENGTH files_in_${folder} earlier)
    list(APPEND files_in_${folder} ${file})
    math(EXPR batch "${earlier} / ${batch_size}")
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${folder}${batch})
  endforeach()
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
