fluence_test(material
  SOURCES elastic_scattering_test.cpp element_data_test.cpp material_test.cpp reference_test.cpp
  USES fluence_material
  REFERENCE)
