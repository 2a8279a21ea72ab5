# Tables 1 to 3 of Williams and Carley, by model and condition, config and metric.
# Table 1's MSE is left out. Its values are whole numbers of up to 760, where always replying 0 gets 20.8: they look like sums.
"GPT-4: formal/numbers":
  vna_degree: {accuracy: 0.45, jaccard: 0.491}
"GPT-4: formal/letters":
  vna_degree: {accuracy: 0.35, jaccard: 0.53}
"GPT-4: friendship/numbers":
  vna_degree: {accuracy: 0.4, jaccard: 0.54}
"GPT-4: friendship/letters":
  vna_degree: {accuracy: 0.533, jaccard: 0.533}
"LLaVA: formal/numbers":
  vna_degree: {accuracy: 0, jaccard: 0.075}
"LLaVA: formal/letters":
  vna_degree: {accuracy: 0, jaccard: 0.195}
"LLaVA: friendship/numbers":
  vna_degree: {accuracy: 0.15, jaccard: 0.065}
"LLaVA: friendship/letters":
  vna_degree: {accuracy: 0.1, jaccard: 0.054}
"GPT-4: no definition":
  vna_balance:
    {acc_3_likes: 0.70, acc_1_likes: 0.50, acc_0_likes: 0.80, acc_2_likes: 0.37, acc_balanced: 0.55, acc_unbalanced: 0.46, accuracy: 0.51}
  vna_components:
    {components_acc: 0.39, components_mae: 1.25, components_mse: 3.41, isolates_acc: 0.67, isolates_mae: 0.51, isolates_mse: 0.99}
"GPT-4: definition":
  vna_balance:
    {acc_3_likes: 1, acc_1_likes: 0.20, acc_0_likes: 0.90, acc_2_likes: 0.47, acc_balanced: 0.40, acc_unbalanced: 0.58, accuracy: 0.49}
  vna_components:
    {components_acc: 0.37, components_mae: 1.45, components_mse: 4.97, isolates_acc: 0.64, isolates_mae: 0.58, isolates_mse: 1.3}
"LLaVA: no definition":
  vna_balance:
    {acc_3_likes: 0.10, acc_1_likes: 0.23, acc_0_likes: 0.80, acc_2_likes: 0.73, acc_balanced: 0.20, acc_unbalanced: 0.75, accuracy: 0.48}
  vna_components:
    {components_acc: 0.03, components_mae: 59.79, components_mse: 23297.95, isolates_acc: 0.08, isolates_mae: 32.43, isolates_mse: 20652.51}
"LLaVA: definition":
  vna_balance:
    {acc_3_likes: 0, acc_1_likes: 0, acc_0_likes: 1, acc_2_likes: 1, acc_balanced: 0, acc_unbalanced: 1, accuracy: 0.50}
  vna_components:
    {components_acc: 0.05, components_mae: 2.81, components_mse: 10.57, isolates_acc: 0.17, isolates_mae: 1.27, isolates_mse: 2.23}
