include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Nothing here reaches a parent project: these are variables and properties of this folder.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  set(CMAKE_UNITY_BUILD ON)
  if(NOT DRAGNET_TOOLS AND NOT DRAGNET_INSTALL)
    # The parent builds only the libraries that it links.
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Sites are named by their path in the project, wherever it was checked out.
add_compile_options(-Wall -Wextra -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(LINKER:--as-needed)

if(DRAGNET_SANITIZE)
  add_compile_options(-fsanitize=${DRAGNET_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1 -g1 -UNDEBUG)
  add_link_options(-fsanitize=${DRAGNET_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
