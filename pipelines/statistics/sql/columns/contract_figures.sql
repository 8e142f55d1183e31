{main_figures},
    sum(deals * conceded::INTEGER)::BIGINT AS concessions, sum(deals * forced::INTEGER)::BIGINT AS forced_openings
