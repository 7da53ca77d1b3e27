rule query:
    input:
        wiring.paths(layout.QUERY),


rule figures:
    input:
        wiring.all_figure_files(),


for study in wiring.config.studies:

    rule:
        name:
            study
        input:
            wiring.figure_files(wiring.figure_names(study)),
            wiring.study_table_files(study),
