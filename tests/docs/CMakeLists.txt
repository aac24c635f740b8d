# The program that opens a guide.
function(dragnet_guide_program name language library)
  set(guide ${PROJECT_SOURCE_DIR}/docs/${name}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
  file(READ ${guide} text)
  string(REGEX MATCH "```${language}\n([^`]*)```" _ "${text}")
  file(CONFIGURE OUTPUT guide.${language} CONTENT "${CMAKE_MATCH_1}" @ONLY)
  add_executable(${name}-guide ${CMAKE_CURRENT_BINARY_DIR}/guide.${language})
  target_link_libraries(${name}-guide PRIVATE ${library})
endfunction()

dragnet_guide_program(runtime cpp dragnet::runtime)
dragnet_guide_program(embedding c dragnet::embed)

dragnet_add_test(docs SOURCES docs_test.cpp LIBRARIES absl::strings)
