import java.io.FileReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** For each ARFF file, prints a line with J48's class for each row, from the nine folds that lack that row. */
public class Answers {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Instances rows = new Instances(new FileReader(file));
            rows.setClassIndex(rows.numAttributes() - 1);
            String[] answers = new String[rows.numInstances()];
            for (int fold = 0; fold < 10; fold++) {
                Instances training = new Instances(rows, 0);
                for (int row = 0; row < answers.length; row++) {
                    if (row % 10 != fold) training.add(rows.instance(row));
                }
                J48 tree = new J48();
                tree.buildClassifier(training);
                for (int row = fold; row < answers.length; row += 10) {
                    answers[row] = String.valueOf((int) tree.classifyInstance(rows.instance(row)));
                }
            }
            System.out.println(String.join(" ", answers));
        }
    }
}
