if(DRAGNET_EXAMPLES)
  add_subdirectory(twins)
endif()
