fluence_test(pooling SOURCES pooled_estimates_test.cpp USES fluence_merge)
