# The Debian package, which scripts/package makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Dragnet project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
  "Dragnet says which memory was built too early, kept too long or never used,
and which line is to blame. It profiles unmodified native programs, lazy C++
programs and any heap that reports to its C API, and reads GHC's profiles.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# This also runs ldconfig at installation.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# dpkg-shlibdeps finds what the programs load. The list is what the static libraries are linked with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libabsl-dev, libboost-context-dev, libfmt-dev, libjemalloc-dev, libzstd-dev, pkg-config")

include(CPack)
