# A model at work: its rows, running it, and scoring and explaining its answers.
polycirc_library(model)
target_link_libraries(polycirc_model PUBLIC polycirc_data polycirc_stages)
