# Tables 3 and 4 of Zhu et al. (ACL 2025), in percent, by model, config and metric.
# In Table 4, SPHINX, Monkey, LLaVA1.5-7B, InternLM-XC2.5 and Llama3.2 are from a draft in the authors' repository.
# The 33.84 and 51.16 of three models are under CN, where always replying True gives them.
SPHINX:
  NNu_qa: {accuracy: 21.03}
  EN_qa: {accuracy: 11.38}
  DQ_qa: {accuracy: 15.45}
  NQ_qa: {set_f1: 12.84, hits_at_1: 29.45}
  NN_qa: {set_f1: 6.05, hits_at_1: 9.81}
  CR_qa: {set_f1: 7.28, hits_at_1: 16.44}
  RA_qa: {set_f1: 14.62, hits_at_1: 21.69}
  SRN_qa: {set_f1: 11.62, hits_at_1: 26.93}
  NR_qa: {set_f1: 1.54, hits_at_1: 4.99}
  CP_qa: {path_em_f1: 0.68, label_acc: 95.59}
  NNu_fc: {macro_f1: 33.33, accuracy: 50.0}
  EN_fc: {macro_f1: 33.33, accuracy: 50.0}
  DC_fc: {macro_f1: 33.33, accuracy: 50.0}
  DQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NN_fc: {macro_f1: 33.33, accuracy: 50.0}
  CR_fc: {macro_f1: 33.33, accuracy: 50.0}
  CN_fc: {macro_f1: 33.84, accuracy: 51.16}
  RA_fc: {macro_f1: 33.33, accuracy: 50.0}
  SRN_fc: {macro_f1: 33.33, accuracy: 50.0}
  NR_fc: {macro_f1: 33.33, accuracy: 50.0}
  CP_fc: {macro_f1: 33.33, accuracy: 50.0}
Monkey:
  NNu_qa: {accuracy: 40.09}
  EN_qa: {accuracy: 9.22}
  DQ_qa: {accuracy: 17.81}
  NQ_qa: {set_f1: 9.9, hits_at_1: 21.88}
  NN_qa: {set_f1: 8.9, hits_at_1: 12.96}
  CR_qa: {set_f1: 2.85, hits_at_1: 4.62}
  RA_qa: {set_f1: 3.74, hits_at_1: 4.13}
  SRN_qa: {set_f1: 9.79, hits_at_1: 21.61}
  NR_qa: {set_f1: 3.06, hits_at_1: 7.98}
  CP_qa: {path_em_f1: 0.46, label_acc: 5.11}
  NNu_fc: {macro_f1: 40.31, accuracy: 53.23}
  EN_fc: {macro_f1: 51.38, accuracy: 55.58}
  DC_fc: {macro_f1: 64.25, accuracy: 65.24}
  DQ_fc: {macro_f1: 50.01, accuracy: 55.62}
  NQ_fc: {macro_f1: 44.04, accuracy: 53.29}
  NN_fc: {macro_f1: 50.54, accuracy: 50.76}
  CR_fc: {macro_f1: 37.37, accuracy: 51.08}
  CN_fc: {macro_f1: 48.85, accuracy: 49.71}
  RA_fc: {macro_f1: 38.32, accuracy: 50.13}
  SRN_fc: {macro_f1: 33.52, accuracy: 49.78}
  NR_fc: {macro_f1: 40.29, accuracy: 48.05}
  CP_fc: {macro_f1: 51.44, accuracy: 58.87}
MiniGPT-v2:
  NNu_qa: {accuracy: 11.8}
  EN_qa: {accuracy: 10.61}
  DQ_qa: {accuracy: 18.03}
  NQ_qa: {set_f1: 16.4, hits_at_1: 27.08}
  NN_qa: {set_f1: 8.92, hits_at_1: 18.02}
  CR_qa: {set_f1: 2.01, hits_at_1: 2.65}
  RA_qa: {set_f1: 7.5, hits_at_1: 14.87}
  SRN_qa: {set_f1: 9.85, hits_at_1: 27.47}
  NR_qa: {set_f1: 5.86, hits_at_1: 13.87}
  CP_qa: {path_em_f1: 5.26, label_acc: 95.59}
  NNu_fc: {macro_f1: 34.37, accuracy: 50.38}
  EN_fc: {macro_f1: 34.28, accuracy: 50.39}
  DC_fc: {macro_f1: 33.92, accuracy: 50.18}
  DQ_fc: {macro_f1: 33.69, accuracy: 49.91}
  NQ_fc: {macro_f1: 44.29, accuracy: 50.99}
  NN_fc: {macro_f1: 49.68, accuracy: 50.03}
  CR_fc: {macro_f1: 47.94, accuracy: 53.19}
  CN_fc: {macro_f1: 45.66, accuracy: 51.8}
  RA_fc: {macro_f1: 36.71, accuracy: 49.48}
  SRN_fc: {macro_f1: 43.08, accuracy: 43.22}
  NR_fc: {macro_f1: 36.68, accuracy: 50.07}
  CP_fc: {macro_f1: 51.68, accuracy: 52.39}
mPLUG-Owl3:
  NNu_qa: {accuracy: 28.38}
  EN_qa: {accuracy: 8.84}
  DQ_qa: {accuracy: 6.86}
  NQ_qa: {set_f1: 20.32, hits_at_1: 51.16}
  NN_qa: {set_f1: 8.68, hits_at_1: 11.39}
  CR_qa: {set_f1: 5.42, hits_at_1: 11.81}
  RA_qa: {set_f1: 11.07, hits_at_1: 14.81}
  SRN_qa: {set_f1: 6.48, hits_at_1: 18.06}
  NR_qa: {set_f1: 2.03, hits_at_1: 0.33}
  CP_qa: {path_em_f1: 10.87, label_acc: 74.97}
  NNu_fc: {macro_f1: 37.53, accuracy: 50.8}
  EN_fc: {macro_f1: 31.16, accuracy: 38.59}
  DC_fc: {macro_f1: 73.04, accuracy: 74.76}
  DQ_fc: {macro_f1: 39.84, accuracy: 46.92}
  NQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NN_fc: {macro_f1: 34.75, accuracy: 49.86}
  CR_fc: {macro_f1: 46.11, accuracy: 52.04}
  CN_fc: {macro_f1: 33.96, accuracy: 51.2}
  RA_fc: {macro_f1: 44.8, accuracy: 48.54}
  SRN_fc: {macro_f1: 47.35, accuracy: 53.1}
  NR_fc: {macro_f1: 36.65, accuracy: 49.3}
  CP_fc: {macro_f1: 37.34, accuracy: 50.27}
LLaVA1.5-7B:
  NNu_qa: {accuracy: 14.53}
  EN_qa: {accuracy: 7.56}
  DQ_qa: {accuracy: 30.14}
  NQ_qa: {set_f1: 11.43, hits_at_1: 21.25}
  NN_qa: {set_f1: 1.8, hits_at_1: 0.21}
  CR_qa: {set_f1: 2.22, hits_at_1: 0.13}
  RA_qa: {set_f1: 6.36, hits_at_1: 9.37}
  SRN_qa: {set_f1: 5.38, hits_at_1: 7.73}
  NR_qa: {set_f1: 0.84, hits_at_1: 2.23}
  CP_qa: {path_em_f1: 2.63, label_acc: 78.64}
  NNu_fc: {macro_f1: 33.33, accuracy: 50.0}
  EN_fc: {macro_f1: 33.33, accuracy: 50.0}
  DC_fc: {macro_f1: 33.33, accuracy: 50.0}
  DQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NN_fc: {macro_f1: 33.33, accuracy: 50.0}
  CR_fc: {macro_f1: 33.33, accuracy: 50.0}
  CN_fc: {macro_f1: 33.84, accuracy: 51.16}
  RA_fc: {macro_f1: 33.33, accuracy: 50.0}
  SRN_fc: {macro_f1: 33.33, accuracy: 50.0}
  NR_fc: {macro_f1: 33.33, accuracy: 50.0}
  CP_fc: {macro_f1: 33.33, accuracy: 50.0}
LLaVA-NeXT:
  NNu_qa: {accuracy: 47.89}
  EN_qa: {accuracy: 9.59}
  DQ_qa: {accuracy: 19.52}
  NQ_qa: {set_f1: 23.27, hits_at_1: 44.11}
  NN_qa: {set_f1: 14.77, hits_at_1: 21.74}
  CR_qa: {set_f1: 6.6, hits_at_1: 12.44}
  RA_qa: {set_f1: 10.14, hits_at_1: 15.29}
  SRN_qa: {set_f1: 12.68, hits_at_1: 27.88}
  NR_qa: {set_f1: 9.88, hits_at_1: 6.46}
  CP_qa: {path_em_f1: 8.27, label_acc: 95.56}
  NNu_fc: {macro_f1: 33.33, accuracy: 50.0}
  EN_fc: {macro_f1: 33.33, accuracy: 50.0}
  DC_fc: {macro_f1: 33.33, accuracy: 50.0}
  DQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NN_fc: {macro_f1: 33.33, accuracy: 50.0}
  CR_fc: {macro_f1: 33.33, accuracy: 50.0}
  CN_fc: {macro_f1: 33.84, accuracy: 51.16}
  RA_fc: {macro_f1: 33.33, accuracy: 50.0}
  SRN_fc: {macro_f1: 33.33, accuracy: 50.0}
  NR_fc: {macro_f1: 33.33, accuracy: 50.0}
  CP_fc: {macro_f1: 33.33, accuracy: 50.0}
LLaVA-OV:
  NNu_qa: {accuracy: 23.47}
  EN_qa: {accuracy: 3.08}
  DQ_qa: {accuracy: 23.8}
  NQ_qa: {set_f1: 15.0, hits_at_1: 39.12}
  NN_qa: {set_f1: 10.74, hits_at_1: 19.87}
  CR_qa: {set_f1: 7.5, hits_at_1: 16.61}
  RA_qa: {set_f1: 9.85, hits_at_1: 19.3}
  SRN_qa: {set_f1: 10.21, hits_at_1: 30.99}
  NR_qa: {set_f1: 1.04, hits_at_1: 1.36}
  CP_qa: {path_em_f1: 9.69, label_acc: 94.83}
  NNu_fc: {macro_f1: 39.13, accuracy: 52.69}
  EN_fc: {macro_f1: 33.79, accuracy: 49.68}
  DC_fc: {macro_f1: 65.02, accuracy: 68.49}
  DQ_fc: {macro_f1: 36.87, accuracy: 51.49}
  NQ_fc: {macro_f1: 37.12, accuracy: 51.7}
  NN_fc: {macro_f1: 46.83, accuracy: 53.37}
  CR_fc: {macro_f1: 39.66, accuracy: 52.41}
  CN_fc: {macro_f1: 34.09, accuracy: 51.23}
  RA_fc: {macro_f1: 39.64, accuracy: 48.89}
  SRN_fc: {macro_f1: 44.12, accuracy: 52.19}
  NR_fc: {macro_f1: 48.19, accuracy: 52.19}
  CP_fc: {macro_f1: 33.35, accuracy: 49.05}
LLaVA1.5-13B:
  NNu_qa: {accuracy: 17.08}
  EN_qa: {accuracy: 7.62}
  DQ_qa: {accuracy: 26.33}
  NQ_qa: {set_f1: 15.68, hits_at_1: 32.66}
  NN_qa: {set_f1: 6.08, hits_at_1: 7.83}
  CR_qa: {set_f1: 4.31, hits_at_1: 13.23}
  RA_qa: {set_f1: 6.52, hits_at_1: 10.8}
  SRN_qa: {set_f1: 7.48, hits_at_1: 12.86}
  NR_qa: {set_f1: 4.21, hits_at_1: 6.21}
  CP_qa: {path_em_f1: 5.91, label_acc: 82.41}
  NNu_fc: {macro_f1: 60.31, accuracy: 63.26}
  EN_fc: {macro_f1: 50.78, accuracy: 57.09}
  DC_fc: {macro_f1: 87.74, accuracy: 87.92}
  DQ_fc: {macro_f1: 33.33, accuracy: 50.0}
  NQ_fc: {macro_f1: 36.39, accuracy: 49.31}
  NN_fc: {macro_f1: 47.65, accuracy: 50.31}
  CR_fc: {macro_f1: 35.93, accuracy: 50.94}
  CN_fc: {macro_f1: 34.68, accuracy: 49.31}
  RA_fc: {macro_f1: 33.33, accuracy: 50.0}
  SRN_fc: {macro_f1: 33.47, accuracy: 50.03}
  NR_fc: {macro_f1: 35.18, accuracy: 43.68}
  CP_fc: {macro_f1: 44.55, accuracy: 52.91}
InternLM-XC2.5:
  NNu_qa: {accuracy: 60.2}
  EN_qa: {accuracy: 10.53}
  DQ_qa: {accuracy: 41.12}
  NQ_qa: {set_f1: 18.9, hits_at_1: 55.33}
  NN_qa: {set_f1: 14.64, hits_at_1: 26.14}
  CR_qa: {set_f1: 19.19, hits_at_1: 45.6}
  RA_qa: {set_f1: 11.5, hits_at_1: 19.06}
  SRN_qa: {set_f1: 14.12, hits_at_1: 46.53}
  NR_qa: {set_f1: 3.09, hits_at_1: 5.49}
  CP_qa: {path_em_f1: 28.82, label_acc: 95.53}
  NNu_fc: {macro_f1: 37.19, accuracy: 51.79}
  EN_fc: {macro_f1: 40.0, accuracy: 51.05}
  DC_fc: {macro_f1: 65.76, accuracy: 66.72}
  DQ_fc: {macro_f1: 43.07, accuracy: 49.16}
  NQ_fc: {macro_f1: 64.46, accuracy: 65.4}
  NN_fc: {macro_f1: 50.81, accuracy: 54.05}
  CR_fc: {macro_f1: 58.72, accuracy: 61.66}
  CN_fc: {macro_f1: 39.34, accuracy: 50.05}
  RA_fc: {macro_f1: 35.54, accuracy: 50.47}
  SRN_fc: {macro_f1: 49.36, accuracy: 51.98}
  NR_fc: {macro_f1: 49.12, accuracy: 53.08}
  CP_fc: {macro_f1: 52.12, accuracy: 52.76}
Llama3.2:
  NNu_qa: {accuracy: 77.31}
  EN_qa: {accuracy: 9.39}
  DQ_qa: {accuracy: 35.56}
  NQ_qa: {set_f1: 18.79, hits_at_1: 42.34}
  NN_qa: {set_f1: 18.93, hits_at_1: 29.43}
  CR_qa: {set_f1: 21.9, hits_at_1: 55.0}
  RA_qa: {set_f1: 15.8, hits_at_1: 27.51}
  SRN_qa: {set_f1: 20.79, hits_at_1: 61.3}
  NR_qa: {set_f1: 14.11, hits_at_1: 24.05}
  CP_qa: {path_em_f1: 20.8, label_acc: 94.7}
  NNu_fc: {macro_f1: 87.66, accuracy: 87.66}
  EN_fc: {macro_f1: 47.26, accuracy: 49.67}
  DC_fc: {macro_f1: 43.27, accuracy: 51.83}
  DQ_fc: {macro_f1: 42.23, accuracy: 51.39}
  NQ_fc: {macro_f1: 65.87, accuracy: 66.03}
  NN_fc: {macro_f1: 53.47, accuracy: 56.4}
  CR_fc: {macro_f1: 62.79, accuracy: 63.74}
  CN_fc: {macro_f1: 39.0, accuracy: 50.3}
  RA_fc: {macro_f1: 59.89, accuracy: 61.2}
  SRN_fc: {macro_f1: 48.82, accuracy: 49.38}
  NR_fc: {macro_f1: 58.59, accuracy: 60.36}
  CP_fc: {macro_f1: 45.65, accuracy: 49.32}
Qwen-VL:
  NNu_qa: {accuracy: 42.45}
  EN_qa: {accuracy: 9.66}
  DQ_qa: {accuracy: 20.56}
  NQ_qa: {set_f1: 10.95, hits_at_1: 21.25}
  NN_qa: {set_f1: 11.44, hits_at_1: 15.51}
  CR_qa: {set_f1: 7.93, hits_at_1: 18.3}
  RA_qa: {set_f1: 12.48, hits_at_1: 17.36}
  SRN_qa: {set_f1: 11.11, hits_at_1: 22.79}
  NR_qa: {set_f1: 5.43, hits_at_1: 4.01}
  CP_qa: {path_em_f1: 0.0, label_acc: 4.48}
  NNu_fc: {macro_f1: 32.3, accuracy: 47.72}
  EN_fc: {macro_f1: 32.27, accuracy: 47.56}
  DC_fc: {macro_f1: 9.5, accuracy: 10.49}
  DQ_fc: {macro_f1: 31.04, accuracy: 44.54}
  NQ_fc: {macro_f1: 36.69, accuracy: 49.97}
  NN_fc: {macro_f1: 27.07, accuracy: 32.57}
  CR_fc: {macro_f1: 15.55, accuracy: 17.99}
  CN_fc: {macro_f1: 31.68, accuracy: 45.3}
  RA_fc: {macro_f1: 27.83, accuracy: 29.13}
  SRN_fc: {macro_f1: 32.71, accuracy: 33.7}
  NR_fc: {macro_f1: 34.72, accuracy: 41.94}
  CP_fc: {macro_f1: 36.37, accuracy: 42.63}
Qwen2-VL:
  NNu_qa: {accuracy: 97.8}
  EN_qa: {accuracy: 16.38}
  DQ_qa: {accuracy: 48.09}
  NQ_qa: {set_f1: 16.18, hits_at_1: 38.12}
  NN_qa: {set_f1: 16.52, hits_at_1: 28.34}
  CR_qa: {set_f1: 21.02, hits_at_1: 48.57}
  RA_qa: {set_f1: 14.19, hits_at_1: 27.96}
  SRN_qa: {set_f1: 19.48, hits_at_1: 56.42}
  NR_qa: {set_f1: 12.73, hits_at_1: 25.07}
  CP_qa: {path_em_f1: 12.9, label_acc: 38.06}
  NNu_fc: {macro_f1: 76.5, accuracy: 77.67}
  EN_fc: {macro_f1: 68.26, accuracy: 68.27}
  DC_fc: {macro_f1: 94.92, accuracy: 94.94}
  DQ_fc: {macro_f1: 64.32, accuracy: 67.4}
  NQ_fc: {macro_f1: 67.34, accuracy: 68.76}
  NN_fc: {macro_f1: 44.17, accuracy: 53.77}
  CR_fc: {macro_f1: 74.28, accuracy: 75.24}
  CN_fc: {macro_f1: 38.52, accuracy: 51.1}
  RA_fc: {macro_f1: 35.28, accuracy: 50.55}
  SRN_fc: {macro_f1: 57.07, accuracy: 59.18}
  NR_fc: {macro_f1: 42.08, accuracy: 52.95}
  CP_fc: {macro_f1: 42.25, accuracy: 53.38}
InternVL2:
  NNu_qa: {accuracy: 77.45}
  EN_qa: {accuracy: 9.78}
  DQ_qa: {accuracy: 50.75}
  NQ_qa: {set_f1: 25.01, hits_at_1: 68.58}
  NN_qa: {set_f1: 18.3, hits_at_1: 30.82}
  CR_qa: {set_f1: 24.87, hits_at_1: 59.31}
  RA_qa: {set_f1: 10.83, hits_at_1: 17.12}
  SRN_qa: {set_f1: 20.72, hits_at_1: 59.99}
  NR_qa: {set_f1: 10.58, hits_at_1: 18.97}
  CP_qa: {path_em_f1: 14.53, label_acc: 43.97}
  NNu_fc: {macro_f1: 68.63, accuracy: 71.18}
  EN_fc: {macro_f1: 36.82, accuracy: 50.23}
  DC_fc: {macro_f1: 93.17, accuracy: 93.18}
  DQ_fc: {macro_f1: 63.28, accuracy: 63.84}
  NQ_fc: {macro_f1: 72.81, accuracy: 73.27}
  NN_fc: {macro_f1: 62.46, accuracy: 63.62}
  CR_fc: {macro_f1: 75.37, accuracy: 76.18}
  CN_fc: {macro_f1: 47.12, accuracy: 50.4}
  RA_fc: {macro_f1: 33.7, accuracy: 50.14}
  SRN_fc: {macro_f1: 56.98, accuracy: 57.42}
  NR_fc: {macro_f1: 55.94, accuracy: 58.42}
  CP_fc: {macro_f1: 54.71, accuracy: 54.71}
GPT-4o-mini:
  NNu_qa: {accuracy: 89.2}
  EN_qa: {accuracy: 15.4}
  DQ_qa: {accuracy: 56.4}
  NQ_qa: {set_f1: 30.81, hits_at_1: 77.4}
  NN_qa: {set_f1: 17.01, hits_at_1: 29.98}
  CR_qa: {set_f1: 22.33, hits_at_1: 53.15}
  RA_qa: {set_f1: 15.47, hits_at_1: 24.81}
  SRN_qa: {set_f1: 22.25, hits_at_1: 59.48}
  NR_qa: {set_f1: 8.62, hits_at_1: 13.48}
  CP_qa: {path_em_f1: 42.55, label_acc: 92.4}
  NNu_fc: {macro_f1: 64.49, accuracy: 67.0}
  EN_fc: {macro_f1: 39.85, accuracy: 52.3}
  DC_fc: {macro_f1: 90.52, accuracy: 90.6}
  DQ_fc: {macro_f1: 42.03, accuracy: 52.9}
  NQ_fc: {macro_f1: 48.77, accuracy: 56.8}
  NN_fc: {macro_f1: 50.77, accuracy: 51.51}
  CR_fc: {macro_f1: 62.17, accuracy: 62.82}
  CN_fc: {macro_f1: 53.03, accuracy: 55.05}
  RA_fc: {macro_f1: 36.5, accuracy: 50.78}
  SRN_fc: {macro_f1: 54.87, accuracy: 54.89}
  NR_fc: {macro_f1: 44.37, accuracy: 51.11}
  CP_fc: {macro_f1: 51.39, accuracy: 54.5}
# From Tables 5, 9 and 10. Our text of Table 10 lacks Qwen2-VL's accuracy on CR.
Qwen2-VL + MCDGraph:
  NNu_qa: {accuracy: 98.34}
  EN_qa: {accuracy: 25.92}
  DQ_qa: {accuracy: 60.94}
  NQ_qa: {set_f1: 25.44, hits_at_1: 63.44}
  NN_qa: {set_f1: 13.32, hits_at_1: 28.97}
  CR_qa: {set_f1: 26.14, hits_at_1: 63.84}
  RA_qa: {set_f1: 13.14, hits_at_1: 28.42}
  SRN_qa: {set_f1: 20.74, hits_at_1: 62.21}
  NR_qa: {set_f1: 14.44, hits_at_1: 23.71}
  CP_qa: {path_em_f1: 11.95, label_acc: 63.98}
  NNu_fc: {macro_f1: 89.58, accuracy: 89.69}
  EN_fc: {macro_f1: 65.80, accuracy: 68.64}
  DC_fc: {macro_f1: 95.84, accuracy: 95.84}
  DQ_fc: {macro_f1: 77.10, accuracy: 77.23}
  NQ_fc: {macro_f1: 79.75, accuracy: 80.03}
  NN_fc: {macro_f1: 60.71, accuracy: 63.35}
  CR_fc: {macro_f1: 83.07}
  CN_fc: {macro_f1: 53.90, accuracy: 54.12}
  RA_fc: {macro_f1: 53.48, accuracy: 53.69}
  SRN_fc: {macro_f1: 64.17, accuracy: 64.21}
  NR_fc: {macro_f1: 64.12, accuracy: 65.15}
  CP_fc: {macro_f1: 60.11, accuracy: 60.17}
InternVL2 + MCDGraph:
  NNu_qa: {accuracy: 95.68}
  EN_qa: {accuracy: 40.45}
  DQ_qa: {accuracy: 54.78}
  NQ_qa: {set_f1: 28.80, hits_at_1: 72.72}
  NN_qa: {set_f1: 19.43, hits_at_1: 27.86}
  CR_qa: {set_f1: 28.53, hits_at_1: 67.61}
  RA_qa: {set_f1: 11.67, hits_at_1: 19.81}
  SRN_qa: {set_f1: 22.34, hits_at_1: 61.67}
  NR_qa: {set_f1: 16.50, hits_at_1: 40.21}
  CP_qa: {path_em_f1: 12.76, label_acc: 25.23}
  NNu_fc: {macro_f1: 76.55, accuracy: 77.71}
  EN_fc: {macro_f1: 71.98, accuracy: 72.02}
  DC_fc: {macro_f1: 90.04, accuracy: 90.50}
  DQ_fc: {macro_f1: 56.83, accuracy: 58.53}
  NQ_fc: {macro_f1: 80.98, accuracy: 81.89}
  NN_fc: {macro_f1: 73.14, accuracy: 73.98}
  CR_fc: {macro_f1: 80.23, accuracy: 80.69}
  CN_fc: {macro_f1: 52.09, accuracy: 52.99}
  RA_fc: {macro_f1: 52.81, accuracy: 57.08}
  SRN_fc: {macro_f1: 59.07, accuracy: 60.07}
  NR_fc: {macro_f1: 69.03, accuracy: 70.24}
  CP_fc: {macro_f1: 45.82, accuracy: 49.27}
