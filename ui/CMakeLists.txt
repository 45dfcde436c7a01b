find_package(QCustomPlotQt6 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(harfbuzz REQUIRED harfbuzz-subset)

# The Help menu shows the manual, so it is compiled in.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
list(TRANSFORM manual REPLACE "(.+)" "<file alias=\"\\1\">${PROJECT_SOURCE_DIR}/\\1</file>")
list(JOIN manual "\n" manual)
file(CONFIGURE OUTPUT manual.qrc CONTENT "<RCC><qresource>\n@manual@\n</qresource></RCC>\n" @ONLY)

sources_under(${CMAKE_CURRENT_SOURCE_DIR} sources)
add_library(patchscope_ui STATIC ${sources} ${PROJECT_SOURCE_DIR}/resources/window.qrc
  ${CMAKE_CURRENT_BINARY_DIR}/manual.qrc)
use_automoc(patchscope_ui)
set_target_properties(patchscope_ui PROPERTIES AUTORCC ON)
target_link_libraries(patchscope_ui
  PUBLIC patchscope_core Qt6::Widgets
  PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg ${harfbuzz_LINK_LIBRARIES} png)
# This code waits on Qt and on the core, so deeper optimisation would only lengthen the build.
target_compile_options(patchscope_ui PRIVATE $<$<CONFIG:Release>:-O1>)
compile_in_batches(patchscope_ui 16)
