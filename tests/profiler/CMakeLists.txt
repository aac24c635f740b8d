dragnet_add_test(profiler
  SOURCES flags_test.cpp ipe_map_test.cpp profiler_test.cpp stack_tree_test.cpp
  LIBRARIES dragnet_rts PkgConfig::dragnet_zstd)
