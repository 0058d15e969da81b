# From data and a budget to a model. It knows no board and runs no tool.
polycirc_library(train)
target_link_libraries(polycirc_train PUBLIC polycirc_model)
