# The program looks for ../share/patchscope from its own place, so these two folders are fixed.
install(TARGETS patchscope DESTINATION bin)
install(DIRECTORY ../resources/photos ../resources/examples DESTINATION share/patchscope)

add_custom_command(OUTPUT patchscope.1.gz
  COMMAND patchscope --man-page > patchscope.1
  COMMAND gzip --best --no-name --force patchscope.1
  DEPENDS patchscope)
add_custom_target(man_page ALL DEPENDS patchscope.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/patchscope.1.gz DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME patchscope)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/patchscope)
install(FILES ../README.md copyright DESTINATION share/doc/patchscope OPTIONAL)

set(CPACK_GENERATOR DEB)
if(PATCHSCOPE_WINDOW)
  install(FILES patchscope.desktop DESTINATION share/applications)
  install(FILES ../resources/icons/patchscope.svg DESTINATION share/icons/hicolor/scalable/apps)
  # What is loaded or started at run time, which dpkg-shlibdeps cannot see.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core, fonts-inter")
  if(Qt6_VERSION VERSION_GREATER_EQUAL 6.7)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-svg-plugins")
  endif()
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)

  # The self-contained archive.
  list(APPEND CPACK_GENERATOR TGZ)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/archive/bundle.cmake)
  set(CPACK_QT_PLUGINS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS})
endif()

set(CPACK_PACKAGE_NAME patchscope)
set(CPACK_PACKAGE_FILE_NAME patchscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "Patchscope" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION
  "Patchscope trains bilinear sparse coding models, mcRBMs and their relatives on
patches of images. It shows them as they learn, compares their likelihoods, and
exports figures, samples and features.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
