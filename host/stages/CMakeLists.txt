# A folder for each kind of stage, and in src/ what walks a model's stages.
polycirc_library(stages *.cpp)
polycirc_embed(polycirc_stages stages host/stages/*.in host/stages/*.v)
target_link_libraries(polycirc_stages PUBLIC polycirc_engine polycirc_support polycirc_text)
