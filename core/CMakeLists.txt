# Eigen 5 refuses a request for 3.4, and Eigen 3.4.0 refuses a range that reaches to 5.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Patchscope needs Eigen 3.4 or later, and found ${Eigen3_VERSION}.")
endif()
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET
  OpenEXR lcms2 libarchive libheif liblzf libopenjp2 libxxhash libzip)

# OpenCV's own CMake package would bring in all its modules, and Qt 5 and VTK with them.
find_path(opencv_headers opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module opencv_core opencv_imgcodecs opencv_imgproc)
  find_library(${module}_library ${module} REQUIRED)
  add_library(${module} UNKNOWN IMPORTED)
  set_target_properties(${module} PROPERTIES
    IMPORTED_LOCATION ${${module}_library} INTERFACE_INCLUDE_DIRECTORIES ${opencv_headers})
endforeach()

sources_under(${CMAKE_CURRENT_SOURCE_DIR} sources)
add_library(patchscope_core STATIC ${sources})
target_include_directories(patchscope_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  # Kernels are built for AVX-512, AVX2 and plain code, and the CPU picks among them at run time.
  target_compile_definitions(patchscope_core PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
  find_package(dnnl REQUIRED)
  target_link_libraries(patchscope_core PRIVATE DNNL::dnnl)
else()
  # Every 64-bit ARM CPU has NEON. The kernels keep vectors in arrays and classes, which SVE's
  # vectors do not allow, because their size is unknown to the compiler.
  target_compile_definitions(patchscope_core PRIVATE HWY_COMPILE_ONLY_STATIC
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
# Under a sanitizer only the core repays the time that it takes to optimise.
target_compile_options(patchscope_core PRIVATE $<$<CONFIG:Sanitize>:-O1>)
target_link_libraries(patchscope_core
  PUBLIC fmt::fmt
  PRIVATE Eigen3::Eigen HDF5::HDF5 OpenMP::OpenMP_CXX PkgConfig::formats PkgConfig::matio
          TIFF::TIFF ZLIB::ZLIB hwy::hwy nlohmann_json::nlohmann_json opencv_core opencv_imgcodecs
          opencv_imgproc tomlplusplus::tomlplusplus
          csv exif gif jpeg linear png svm webp webpdemux)
compile_in_batches(patchscope_core 12)

if(PATCHSCOPE_FUZZERS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/fuzz fuzz)
endif()

# The presets are compiled in, so that the library needs no files.
file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
foreach(file ${preset_files})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND presets "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT preset_files.cpp @ONLY CONTENT [[
#include "core/config/preset_files.h"
std::map<std::string, std::string_view> patchscope::preset_files() { return {@presets@}; }
]])
target_sources(patchscope_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/preset_files.cpp)
