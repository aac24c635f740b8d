# The tests are bundled beside their own copy of the npm packages, and run by Node's test runner.
dragnet_npm_install()

file(GLOB tests CONFIGURE_DEPENDS *.test.ts)
file(GLOB support CONFIGURE_DEPENDS support/*.ts)
set(timing ${CMAKE_CURRENT_SOURCE_DIR}/timing.ts)  # for bench/page
add_custom_command(OUTPUT bundled.stamp
  COMMAND node_modules/.bin/esbuild ${tests} ${timing} --bundle --platform=node --format=esm
          --external:playwright-core --sourcemap=inline --outdir=. --log-level=warning
  COMMAND ${CMAKE_COMMAND} -E touch bundled.stamp
  DEPENDS npm.stamp ${tests} ${timing} ${support}
  COMMENT "Bundling the page's tests")
add_custom_target(test-page ALL DEPENDS bundled.stamp)
add_dependencies(test-page hp2report)

foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  add_test(NAME page.${name} COMMAND ${NODE_PROGRAM} --enable-source-maps ${name}.test.js)
  set_tests_properties(page.${name} PROPERTIES LABELS page TIMEOUT 300
    ENVIRONMENT "DRAGNET_SOURCE_DIR=${PROJECT_SOURCE_DIR}"
    ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
