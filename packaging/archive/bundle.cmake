# CPack runs this on the installed files before it packs them. It adds to the archive all that the
# program needs except the C library. Qt's own deployment script serves Linux only from Qt 6.5.
cmake_minimum_required(VERSION 3.25)
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()
set(top ${CPACK_TEMPORARY_DIRECTORY})
set(program ${top}/libexec/patchscope)

# The C++ library is for programs that are built against the system's own libraries.
file(REMOVE_RECURSE ${top}/include ${top}/lib)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/qt.conf ${CMAKE_CURRENT_LIST_DIR}/fonts.conf
  DESTINATION ${top}/libexec)
file(RENAME ${top}/bin/patchscope ${program})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/patchscope DESTINATION ${top}/bin)

# Copies a file of this system to a path in the archive, and notes it for the list of licences.
function(bundle file path)
  file(REAL_PATH ${file} file)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${top}/${folder})
  file(COPY_FILE ${file} ${top}/${path})
  set(bundled ${bundled} ${file} PARENT_SCOPE)
endfunction()

function(bundle_into folder)
  foreach(file ${ARGN})
    cmake_path(GET file FILENAME name)
    bundle(${file} ${folder}/${name})
  endforeach()
  set(bundled ${bundled} PARENT_SCOPE)
endfunction()

# The window draws without OpenGL. With no plugin for it, the system's graphics driver is never
# loaded, and so cannot clash with the bundled libraries.
set(plugins
  platforms/libqoffscreen.so platforms/libqxcb.so platforms/libqwayland-generic.so
  wayland-shell-integration/libxdg-shell.so
  platforminputcontexts/libcomposeplatforminputcontextplugin.so
  platforminputcontexts/libibusplatforminputcontextplugin.so
  iconengines/libqsvgicon.so imageformats/libqsvg.so)
foreach(plugin ${plugins})
  bundle(${CPACK_QT_PLUGINS}/${plugin} plugins/${plugin})
endforeach()

list(TRANSFORM plugins PREPEND ${CPACK_QT_PLUGINS}/)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} MODULES ${plugins}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mvec|pthread|resolv|rt|util)\\.so")
bundle_into(lib ${libraries})
# Libraries and plugins inherit an RPATH. Unlike LD_LIBRARY_PATH, it does not reach ffmpeg.
execute_process(COMMAND patchelf --force-rpath --set-rpath $ORIGIN/../lib ${program}
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB fonts /usr/share/fonts/opentype/inter/Inter-* /usr/share/fonts/truetype/dejavu/*)
bundle_into(share/fonts ${fonts})
file(COPY /usr/share/X11/xkb/ DESTINATION ${top}/share/xkb)

# Libraries that consist of headers are inside the program.
set(packages libcli11-dev libeigen3-dev liblbfgspp-dev nlohmann-json3-dev xkb-data)
foreach(file ${bundled})
  # dpkg may know a file under /usr/lib by its older name under /lib.
  string(REGEX REPLACE "^/usr" "" older_name ${file})
  list(APPEND names ${file} ${older_name})
endforeach()
execute_process(COMMAND dpkg-query --search ${names} OUTPUT_VARIABLE owners ERROR_QUIET)
foreach(file ${bundled})
  string(REGEX REPLACE "^/usr" "" older_name ${file})
  string(REPLACE "+" "\\+" pattern ${older_name})
  if(NOT owners MATCHES "([^\n ]+): (/usr)?${pattern}\n")
    message(FATAL_ERROR "${file} is not from a Debian package, so its licence is unknown.")
  endif()
  list(APPEND packages ${CMAKE_MATCH_1})
endforeach()
list(REMOVE_DUPLICATES packages)

set(licences ${top}/share/doc/patchscope/licences)
file(COPY /usr/share/common-licenses DESTINATION ${licences})
foreach(package ${packages})
  string(REGEX REPLACE ":.*" "" name ${package})
  file(COPY_FILE /usr/share/doc/${name}/copyright ${licences}/${name})
endforeach()
execute_process(
  COMMAND dpkg-query --show "--showformat=\${Package} \${source:Package}=\${source:Version}\n" ${packages}
  OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/licences.txt ${licences}/README @ONLY)
