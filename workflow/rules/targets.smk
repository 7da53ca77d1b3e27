rule query:
    input:
        inputs.paths(layout.QUERY),


rule figures:
    input:
        inputs.all_figure_files(),


for study in inputs.config.studies:

    rule:
        name:
            study
        input:
            inputs.figure_files(inputs.config.figure_names(study)),
            inputs.study_table_files(study),
